// The red/black SOR solver, with the neighbours read through a 2-D texture.
//
// The centre of cell (x, y) lies at (x + 0.5, y + 0.5). A 2-D texture's rows must start at
// multiples of 32 bytes, so they are `pitch` elements apart, which can be more than n.
//
// Try: set n to 100, and the pitch becomes 104. Then write y * n + x for i.
__global__ void relax(float* u, cudaTextureObject_t plate, int n, int pitch, int colour, float omega) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1 || (x + y) % 2 != colour)
        return;
    float cx = x + 0.5f, cy = y + 0.5f;
    float average = 0.25f * (tex2D<float>(plate, cx - 1, cy) + tex2D<float>(plate, cx + 1, cy) +
                             tex2D<float>(plate, cx, cy - 1) + tex2D<float>(plate, cx, cy + 1));
    int i = y * pitch + x;
    u[i] += omega * (average - u[i]);
}

//| format = 1
//| title = "Laplace solver (SOR, 2-D texture)"
//| values = { n = 96, pitch = "(n + 7) / 8 * 8", h = "1.0 / (n - 1)", omega = "2 / (1 + sin(M_PI * h))" }
//| sliders = { omega = [1, 1.99] }
//|
//| [buffers.u]
//| type = "float"
//| shape = ["n", "n"]
//| pitch = "pitch"
//| init = "y == 0 ? sin(M_PI * x * h) : 0"
//| expect = "sin(M_PI * x * h) * sinh(M_PI * (1 - y * h)) / sinh(M_PI)"
//| tolerance = 0.01 # With omega = 1, the loop ends that far from the answer.
//|
//| [textures]
//| plate = { buffer = "u", dims = 2 }
//|
//| [[launch]]
//| for = { colour = 2 }
//| kernel = "relax"
//| grid = ["(n + 31) / 32", "(n + 7) / 8"]
//| block = [32, 8]
//| args = ["u", "plate", "n", "pitch", "colour", "omega"]
//|
//| [loop]
//| count = 20000
//| watch = "u"
//| until = 1e-5
