__constant__ float weights[2 * RADIUS + 1];

// A block has THREADS threads. RADIUS is less than that.
__global__ void smooth(const float* in, float* out, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= n)
        return;
    float total = 0.0f;
    for (int k = -RADIUS; k <= RADIUS; ++k) {
        if (i + k >= 0 && i + k < n)
            total += weights[RADIUS + k] * in[i + k];
    }
    out[i] = total;
}

//| format = 1
//| title = "7.3 Convolution"
//| values = { n = 2048, radius = 8, threads = 128, taps = "2 * radius + 1" }
//| defines = { RADIUS = "radius", THREADS = "threads" }
//| symbols = { weights = "filter" }
//|
//| [buffers]
//| in = { type = "float", shape = "n", init = "2 + sin(i / 100.0) + random()" }
//| filter = { type = "float", shape = "taps", init = "(0.5 + random()) / taps" }
//|
//| [buffers.out]
//| type = "float"
//| shape = "n"
//| expect = "sum(k, taps, i + k < radius || i + k - radius >= n ? 0 : filter[k] * in[i + k - radius])"
//|
//| [[launch]]
//| kernel = "smooth"
//| grid = "(n + threads - 1) / threads"
//| block = "threads"
//| args = ["in", "out", "n"]
//|
//| [exercise]
//| id = "course/convolution"
//| statement = '''
//| Each result is a weighted sum of the elements around it, with zeros beyond both ends. The weights lie in
//| `__constant__` memory, which is quick when all threads read the same one. But each input is fetched `2 *
//| RADIUS + 1` times.
//|
//| **Fetch a block's inputs once,** into shared memory. The block also needs `RADIUS` elements on each side of
//| its own, which are called its *halo*.
//| '''
//| hints = [
//|   "The tile has `THREADS + 2 * RADIUS` elements, and begins at `blockIdx.x * THREADS - RADIUS`.",
//|   "That is more elements than threads, so fill it in a loop that steps by `THREADS`.",
//|   "Only the threads below `n` write a result, but all must help to fill the tile.",
//| ]
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 129 } },
//|   { values = { n = 300, radius = 20, threads = 32 } },
//|   { values = { n = 2048 }, goals = { global_sectors = "n / 3" } },
//| ]
