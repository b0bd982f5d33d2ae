// Relaxes the cells of one colour.
__global__ void relax(float* u, int n, int colour) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1 || (x + y) % 2 != colour)
        return;
    float step = 1.5f * (0.25f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]) - u[i]);
    u[i] += step;
}

void solve(float* u, int* sweeps, int n, float limit) {
    dim3 block(16, 16), grid((n + 15) / 16, (n + 15) / 16);
    int done = 0;
    while (done < 10) {
        relax<<<grid, block>>>(u, n, 0);
        relax<<<grid, block>>>(u, n, 1);
        ++done;
    }
    cudaMemcpy(sweeps, &done, sizeof done, cudaMemcpyHostToDevice);
}

// The reference: what your code must give, as a loop for the processor.
void expected(float* u, int* sweeps, int n, float limit) {
    *sweeps = 0;
    for (bool moved = true; moved; ++*sweeps) {
        moved = false;
        for (int colour = 0; colour < 2; ++colour) {
            for (int y = 1; y < n - 1; ++y) {
                for (int x = 2 - (y + colour) % 2; x < n - 1; x += 2) {
                    int i = y * n + x;
                    float step = 1.5f * (0.25f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n]) - u[i]);
                    u[i] += step;
                    moved |= fabsf(step) >= limit;
                }
            }
        }
    }
}

//| format = 1
//| title = "8.4 Knowing when to stop"
//| timeout = 20
//| values = { n = 24, limit = 0.05, edge = 100 }
//|
//| [buffers]
//| u = { type = "float", shape = ["n", "n"], init = "y == 0 ? edge : 0", tolerance = 1e-4 }
//| sweeps = { type = "int", shape = 1 }
//|
//| [[launch]]
//| function = "solve"
//| args = ["u", "sweeps", "n", "limit"]
//|
//| [reference]
//| function = "expected"
//| args = ["u", "sweeps", "n", "limit"]
//|
//| [exercise]
//| id = "course/convergence"
//| statement = '''
//| This solver makes ten sweeps, whether the plate needs three or three hundred. It should stop after the first
//| sweep in which no cell has moved by `limit` or more, and store the number of sweeps.
//|
//| Copying the plate to the host after each sweep would cost more than the sweep. **Let the device decide,** so
//| that the host fetches a single number. The goal leaves no room for a further kernel.
//| '''
//| hints = [
//|   "The kernel knows each cell's step. Give it a flag in device memory to raise, with `atomicOr`.",
//|   "The host clears the flag with `cudaMemset` before each sweep, and fetches it with `cudaMemcpy` after both colours.",
//|   "A step can be negative.",
//| ]
//| cases = [
//|   { values = { n = 3 } },
//|   { values = { n = 12, edge = -100 } },
//|   { values = { n = 24 }, goals = { launches = 150 } },
//| ]
