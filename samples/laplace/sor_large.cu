// The plate of laplace_sor.cu with a million cells, the size that a real problem has.
//
// Heat moves only a few cells in an iteration, so watch it cross the plate before the picture settles.
// The best omega is now very close to 2.
//
// Try: lower omega to 1.9, which was nearly the best for the small plate. Each iteration then
// changes so little that the loop ends far from the answer, and the check says so.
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
//| title = "Laplace solver (SOR, 1024 x 1024)"
//| values = { n = 1024, h = "1.0 / (n - 1)", omega = "2 / (1 + sin(M_PI * h))" }
//| sliders = { omega = [1.9, 1.999] }
//|
//| [buffers.u]
//| type = "float"
//| shape = ["n", "n"]
//| init = "y == 0 ? sin(M_PI * x * h) : 0"
//| expect = "sin(M_PI * x * h) * sinh(M_PI * (1 - y * h)) / sinh(M_PI)"
//| tolerance = 0.001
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
//| until = 2e-5
