// The red/black SOR solver, with the neighbours read through a 1-D texture.
//
// A texture need not see what its own launch writes. That does no harm here, because a
// launch fetches only cells of the colour that it leaves alone.
//
// Try: on a GPU, turn the checks off and compare the time with that of the plain SOR sample.
// Old cards had no other cache for global memory; new ones have.
__global__ void relax(float* u, cudaTextureObject_t plate, int n, int colour, float omega) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1 || (x + y) % 2 != colour)
        return;
    int i = y * n + x;
    float average = 0.25f * (tex1Dfetch<float>(plate, i - 1) + tex1Dfetch<float>(plate, i + 1) +
                             tex1Dfetch<float>(plate, i - n) + tex1Dfetch<float>(plate, i + n));
    u[i] += omega * (average - u[i]);
}

//| format = 1
//| title = "Laplace solver (SOR, 1-D texture)"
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
//| [textures]
//| plate = { buffer = "u" }
//|
//| [[launch]]
//| for = { colour = 2 }
//| kernel = "relax"
//| grid = ["(n + 31) / 32", "(n + 7) / 8"]
//| block = [32, 8]
//| args = ["u", "plate", "n", "colour", "omega"]
//|
//| [loop]
//| count = 20000
//| watch = "u"
//| until = 1e-5
