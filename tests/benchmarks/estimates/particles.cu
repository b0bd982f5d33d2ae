// Moves particles whose eight fields lie together, or in arrays of their own.
// Versions: structs, arrays
__global__ void drift(float* p, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int axis = 0; axis < 3; ++axis) {
        if (VERSION == 0) p[8 * i + axis] += 0.01f * p[8 * i + 4 + axis];
        else p[axis * n + i] += 0.01f * p[(4 + axis) * n + i];
    }
}

//| format = 1
//| values = { version = 0, n = 4194304 }
//| defines = { VERSION = "version" }
//| buffers.p = { type = "float", shape = "8 * n", init = "i % 251 * 0.004" }
//| [[launch]]
//| kernel = "drift"
//| grid = "n / 256"
//| block = 256
//| args = ["p", "n"]
