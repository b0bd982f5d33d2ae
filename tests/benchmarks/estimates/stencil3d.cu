// A seven-point stencil in a cube.
// Versions: cell_a_thread, marching, along_z
__global__ void smooth(const float* u, float* v, int n) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    for (int z = blockIdx.z; z < n; z += gridDim.z) {
        int i = VERSION == 2 ? (x * n + y) * n + z : (z * n + y) * n + x;
        if (x > 0 && y > 0 && z > 0 && x < n - 1 && y < n - 1 && z < n - 1)
            v[i] = (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n]) * 0.1666f;
    }
}

//| format = 1
//| values = { version = 0, n = 320 }
//| defines = { VERSION = "version" }
//| buffers.u = { type = "float", shape = ["n", "n", "n"], init = "i % 251 * 0.004" }
//| buffers.v = { type = "float", shape = ["n", "n", "n"], init = "0" }
//| [[launch]]
//| kernel = "smooth"
//| grid = ["n / 32", "n / 8", "version == 1 ? 1 : n"]
//| block = ["32", "8"]
//| args = ["u", "v", "n"]
