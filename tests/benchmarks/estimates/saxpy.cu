// y = a x + y
// Versions: scalar, float4, one_block, one_thread, small
__global__ void saxpy(const float* x, float* y, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x;
    if (VERSION == 1) {
        float4 a = ((const float4*)x)[first], b = ((float4*)y)[first];
        ((float4*)y)[first] = make_float4(2 * a.x + b.x, 2 * a.y + b.y, 2 * a.z + b.z, 2 * a.w + b.w);
    } else if (VERSION == 3) {
        for (int i = 0; i < n; ++i) y[i] += 2 * x[i];
    } else {
        for (int i = first; i < n; i += step) y[i] += 2 * x[i];
    }
}

//| format = 1
//| values = { version = 0, n = "version < 2 ? 1 << 25 : version == 4 ? 1 << 18 : 1 << 20" }
//| defines = { VERSION = "version" }
//| buffers.x = { type = "float", shape = "n", init = "i % 251 * 0.004" }
//| buffers.y = { type = "float", shape = "n", init = "1" }
//| [[launch]]
//| kernel = "saxpy"
//| grid = "version == 1 ? n / 1024 : version == 2 || version == 3 ? 1 : n / 256"
//| block = "version == 3 ? 1 : 256"
//| args = ["x", "y", "n"]
