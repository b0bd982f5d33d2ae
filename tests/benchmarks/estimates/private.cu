// A small table for each thread.
// Versions: registers, local, constant_by_lane
__constant__ float common[32];

__global__ void lookUp(float* out, int turns) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float table[32], sum = 0;
    for (int k = 0; k < 32; ++k) table[k] = i + k;
    for (int turn = 0; turn < turns; ++turn)
        for (int k = 0; k < 32; ++k)
            sum = sum * 0.5f + (VERSION == 2 ? common[(i + k + turn) % 32] : table[VERSION == 1 ? (i + k * turn) & 31 : k]);
    out[i] = sum;
}

//| format = 1
//| values = { version = 0, n = 1048576 }
//| defines = { VERSION = "version" }
//| buffers.out = { type = "float", shape = "n" }
//| [[launch]]
//| kernel = "lookUp"
//| grid = "n / 256"
//| block = 256
//| args = ["out", "16"]
