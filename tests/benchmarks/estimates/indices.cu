// Index arithmetic on a number that the compiler does not know.
// Versions: shifts, divisions, long_divisions
__global__ void digits(int* out, int base, int turns) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    for (int k = 0; k < turns; ++k) {
        if (VERSION == 0) sum += ((i + sum) >> 3) + (i + k & 7);
        if (VERSION == 1) sum += (i + sum & 0xFFFFF) / base + (i + k) % base;
        if (VERSION == 2) sum += (i * 1000003ll + sum) % (base + k);
    }
    out[i] = sum;
}

//| format = 1
//| values = { version = 0, n = 2097152 }
//| defines = { VERSION = "version" }
//| buffers.out = { type = "int", shape = "n" }
//| [[launch]]
//| kernel = "digits"
//| grid = "n / 256"
//| block = 256
//| args = ["out", "7", "200"]
