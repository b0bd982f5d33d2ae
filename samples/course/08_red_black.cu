// Launched with colour 0, and then with colour 1.
__global__ void relax(float* u, int n, float omega, int colour) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
        return;
    float mean = 0.25f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
    u[i] += omega * (mean - u[i]);
}

// The reference: what your code must give, as a loop for the processor.
void expected(float* u, int n, float omega, int sweeps) {
    for (int half = 0; half < 2 * sweeps; ++half) {
        for (int y = 1; y < n - 1; ++y) {
            for (int x = 2 - (y + half) % 2; x < n - 1; x += 2) {
                int i = y * n + x;
                u[i] += omega * (0.25f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]) - u[i]);
            }
        }
    }
}

//| format = 1
//| title = "8.3 Red and black"
//| values = { n = 48, omega = 1.7, sweeps = 60 }
//|
//| [buffers]
//| u = { type = "float", shape = ["n", "n"], init = "y == 0 ? 100 : x == 0 ? 50 : 10 * random()", tolerance = 1e-4 }
//|
//| [[launch]]
//| for = { colour = 2 }
//| kernel = "relax"
//| grid = ["(n + 15) / 16", "(n + 15) / 16"]
//| block = [16, 16]
//| args = ["u", "n", "omega", "colour"]
//|
//| [loop]
//| count = "sweeps"
//| watch = "u"
//|
//| [reference]
//| function = "expected"
//| args = ["u", "n", "omega", "sweeps"]
//|
//| [exercise]
//| id = "course/red-black"
//| statement = '''
//| *Successive over-relaxation* (SOR) needs far fewer sweeps than Jacobi's method. It works in place, so that new
//| values are used at once, and it overshoots each step by a factor `omega`.
//|
//| But in place, a thread reads cells that its neighbours are writing. Colour the plate like a chessboard, and no
//| two neighbours have the same colour.
//|
//| **Mend the race.** Each launch is to update the cells of its `colour` only. The corner cell `u[0]` has colour
//| 0.
//|
//| Afterwards, press F5 with other values of `omega` between 1 and 2, and compare the curves.
//| '''
//| hints = [
//|   "A step along a row or a column changes the colour. So does it change whether `x + y` is even.",
//|   "The flat index `i` gives a chessboard only if `n` is odd.",
//| ]
//| cases = [
//|   { values = { n = 5, sweeps = 1 } },
//|   { values = { n = 16, sweeps = 3 } },
//|   { values = { n = 37, sweeps = 20 } },
//| ]
