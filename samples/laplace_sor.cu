// Steady heat in a square plate: the top edge is held at sin(pi x), the others at 0.
//
// The cells are coloured like a chessboard. A cell's neighbours all have the other colour,
// so one launch can update every red cell in place, and the next every black one.
//
// Try: set omega to 1 (Gauss-Seidel) and compare the number of iterations.
__global__ void relax(float* u, int n, int colour, float omega) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1 || (x + y) % 2 != colour)
        return;
    int i = y * n + x;
    float average = 0.25f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]);
    u[i] += omega * (average - u[i]);
}

//| format = 1
//| title = "Laplace solver (red/black SOR)"
//| values = { n = 96, h = "1.0 / (n - 1)", omega = "2 / (1 + sin(M_PI * h))" }
//| sliders = { omega = [1, 1.99] }
//|
//| [buffers.u]
//| type = "float"
//| shape = ["n", "n"]
//| init = "y == 0 ? sin(M_PI * x * h) : 0"
//| expect = "sin(M_PI * x * h) * sinh(M_PI * (1 - y * h)) / sinh(M_PI)"
//| tolerance = 0.01 # With omega = 1, the loop ends that far from the answer.
//|
//| [[launch]]
//| for = { colour = 2 }
//| kernel = "relax"
//| grid = ["(n + 31) / 32", "(n + 7) / 8"]
//| block = [32, 8]
//| args = ["u", "n", "colour", "omega"]
//|
//| [loop]
//| count = 20000
//| watch = "u"
//| until = 1e-5
