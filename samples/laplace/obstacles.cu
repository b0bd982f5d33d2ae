// The plate of the SOR sample, with obstacles that heat must flow around.
//
// `mask` says what each cell is. A wall lets no heat through, so a cell beside it averages
// only its other neighbours.
//
// Try: run, and click the brush above the picture. Paint 1 into mask to build a wall, and 0 to
// knock one down. For a heater, paint 2 into mask, and then 1 into u at the same place.
enum Cell { Open = 0, Wall = 1, Held = 2 };

__global__ void relax(float* u, const char* mask, int n, int colour, float omega) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1 || (x + y) % 2 != colour)
        return;
    int i = y * n + x;
    if (mask[i] == Wall)
        u[i] = 0;
    if (mask[i] != Open)
        return;
    float left = mask[i - 1] != Wall, right = mask[i + 1] != Wall;
    float above = mask[i - n] != Wall, below = mask[i + n] != Wall;
    float sum = left * u[i - 1] + right * u[i + 1] + above * u[i - n] + below * u[i + n];
    float neighbours = left + right + above + below;
    if (neighbours > 0)
        u[i] += omega * (sum / neighbours - u[i]);
}

//| format = 1
//| title = "Laplace solver (SOR, with obstacles)"
//| values = { n = 96, h = "1.0 / (n - 1)", omega = "2 / (1 + sin(M_PI * h))" }
//| sliders = { omega = [1, 1.99] }
//|
//| [buffers.u]
//| type = "float"
//| shape = ["n", "n"]
//| init = "y == 0 ? sin(M_PI * x * h) : 0"
//|
//| [buffers.mask]
//| type = "char"
//| shape = ["n", "n"]
//| init = "hypot(x * h - 0.35, y * h - 0.25) < 0.1"
//|
//| [[launch]]
//| for = { colour = 2 }
//| kernel = "relax"
//| grid = ["(n + 31) / 32", "(n + 7) / 8"]
//| block = [32, 8]
//| args = ["u", "mask", "n", "colour", "omega"]
//|
//| [loop]
//| count = 20000
//| watch = "u"
//| until = 1e-5
