// Pi from random points.
// Versions: xorshift, wide_generator, few_threads
__global__ void hit(int* hits, int turns) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, inside = 0;
    unsigned state = i * 2654435761u + 1;
    unsigned long long wide = i;
    for (int turn = 0; turn < turns; ++turn) {
        float square = 0;
        for (int axis = 0; axis < 2; ++axis) {
            state ^= state << 13, state ^= state >> 17, state ^= state << 5;
            wide = wide * 6364136223846793005ull + 1442695040888963407ull;
            float x = (VERSION == 1 ? (unsigned)(wide >> 32) : state) * 2.3283e-10f;
            square += x * x;
        }
        inside += square < 1;
    }
    hits[i] = inside;
}

//| format = 1
//| values = { version = 0, n = "version == 2 ? 2048 : 524288" }
//| defines = { VERSION = "version" }
//| buffers.hits = { type = "int", shape = "n" }
//| [[launch]]
//| kernel = "hit"
//| grid = "n / 256"
//| block = 256
//| args = ["hits", "(1 << 28) / n"]
