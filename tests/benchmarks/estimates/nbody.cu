// The pull of all bodies on each.
// Versions: global, tiled, divided, doubles
__global__ void pull(const float4* bodies, float* force, int n) {
    __shared__ float4 tile[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 own = bodies[i];
    float fx = 0, fy = 0, fz = 0;
    for (int first = 0; first < n; first += 256) {
        if (VERSION == 1) {
            __syncthreads();
            tile[threadIdx.x] = bodies[first + threadIdx.x];
            __syncthreads();
        }
        for (int k = 0; k < 256; ++k) {
            float4 other = VERSION == 1 ? tile[k] : bodies[first + k];
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float square = dx * dx + dy * dy + dz * dz + 0.01f;
            float inverse = VERSION == 3 ? 1.0 / sqrt((double)square) : VERSION == 2 ? 1 / sqrtf(square) : rsqrtf(square);
            float strength = other.w * inverse * inverse * inverse;
            fx += dx * strength, fy += dy * strength, fz += dz * strength;
        }
    }
    force[i] = fx + fy + fz;
}

//| format = 1
//| values = { version = 0, n = 32768 }
//| defines = { VERSION = "version" }
//| buffers.bodies = { type = "float4", shape = "n", init = "random()" }
//| buffers.force = { type = "float", shape = "n" }
//| [[launch]]
//| kernel = "pull"
//| grid = "n / 256"
//| block = 256
//| args = ["bodies", "force", "n"]
