// Two hundred Jacobi sweeps.
// Versions: tiny, in_cache, large
__global__ void sweep(const float* u, float* v, int n) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) v[i] = (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]) / 4;
}

//| format = 1
//| values = { version = 0, n = "version == 0 ? 64 : version == 1 ? 1024 : 3072" }
//| defines = { VERSION = "version" }
//| buffers.u = { type = "float", shape = ["n", "n"], init = "i % 251 * 0.004" }
//| buffers.v = { type = "float", shape = ["n", "n"], init = "i % 251 * 0.004" }
//| [[launch]]
//| kernel = "sweep"
//| grid = ["n / 16", "n / 16"]
//| block = ["16", "16"]
//| args = ["u", "v", "n"]
//| [loop]
//| count = 200
//| swap = ["u", "v"]
