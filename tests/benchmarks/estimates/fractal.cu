// Lanes and blocks that need very different times.
// Versions: float, double, wide_blocks
#if VERSION == 1
using Real = double;
#else
using Real = float;
#endif

__global__ void julia(int* out, int n, int most) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, k = 0;
    Real re = Real(3) * x / n - Real(1.5), im = Real(3) * y / n - Real(1.5);
    for (; k < most && re * re + im * im < 4; ++k) {
        Real next = re * re - im * im - Real(0.123);
        im = 2 * re * im + Real(0.745);
        re = next;
    }
    out[y * n + x] = k;
}

//| format = 1
//| values = { version = 0, n = 4096, across = "version == 2 ? 1024 : 16", down = "version == 2 ? 1 : 16" }
//| defines = { VERSION = "version" }
//| buffers.out = { type = "int", shape = ["n", "n"] }
//| [[launch]]
//| kernel = "julia"
//| grid = ["n / across", "n / down"]
//| block = ["across", "down"]
//| args = ["out", "n", "1000"]
