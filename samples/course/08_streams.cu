__global__ void square(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] * in[i];
}

__global__ void addTo(float* sum, const float* more, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] += more[i];
}

void solve(const float* a, const float* b, float* out, int n) {
    int blocks = (n + 127) / 128;
    float* spare;
    cudaMalloc(&spare, n * sizeof(float));
    cudaStream_t left, right;
    cudaStreamCreate(&left);
    cudaStreamCreate(&right);

    square<<<blocks, 128, 0, left>>>(a, out, n);
    square<<<blocks, 128, 0, right>>>(b, spare, n);
    addTo<<<blocks, 128, 0, left>>>(out, spare, n);

    cudaStreamSynchronize(left);
    cudaStreamDestroy(left);
    cudaStreamDestroy(right);
    cudaFree(spare);
}

//| format = 1
//| title = "8.1 Streams"
//| values = { n = 1000 }
//|
//| [buffers]
//| a = { type = "float", shape = "n", init = "random()" }
//| b = { type = "float", shape = "n", init = "random()" }
//| out = { type = "float", shape = "n", expect = "a[i] * a[i] + b[i] * b[i]" }
//|
//| [[launch]]
//| function = "solve"
//| args = ["a", "b", "out", "n"]
//|
//| [exercise]
//| id = "course/streams"
//| statement = '''
//| A *stream* is a queue of work for the GPU. The work of one stream runs in order, and that of different streams
//| may run at the same time. A launch only joins its queue: the host does not wait for it.
//|
//| This `solve()` squares two arrays side by side, and then adds them. The numbers come out right here, but
//| nothing makes sure of that. Run it, and look at the **Streams** tab.
//|
//| **Mend the race,** and let the two squarings still run side by side.
//| '''
//| hints = [
//|   "`addTo` reads `spare`, which the other stream writes.",
//|   "`cudaEventRecord(event, stream)` marks a place in a stream. `cudaStreamWaitEvent(other, event)` holds the later work of `other` back until it is reached.",
//| ]
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 129 } },
//|   { values = { n = 1000 } },
//| ]
