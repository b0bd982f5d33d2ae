// The nearest of 32 centres to each point of 16 dimensions.
// Versions: points_together, dimensions_together
__global__ void assign(const float* points, const float* centres, int* nearest, int n, int dimensions) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
    float least = 1e30f;
    for (int centre = 0; centre < 32; ++centre) {
        float square = 0;
        for (int k = 0; k < dimensions; ++k) {
            float d = points[VERSION ? k * n + i : i * dimensions + k] - centres[centre * dimensions + k];
            square += d * d;
        }
        if (square < least) least = square, best = centre;
    }
    nearest[i] = best;
}

//| format = 1
//| values = { version = 0, n = 1048576 }
//| defines = { VERSION = "version" }
//| buffers.points = { type = "float", shape = "16 * n", init = "random()" }
//| buffers.centres = { type = "float", shape = "512", init = "random()" }
//| buffers.nearest = { type = "int", shape = "n" }
//| [[launch]]
//| kernel = "assign"
//| grid = "n / 256"
//| block = 256
//| args = ["points", "centres", "nearest", "n", "16"]
