// A block has THREADS threads, which is a power of two.
__shared__ int part[THREADS];

__device__ void loadShare(const int* in, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    part[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
}

// *total starts at 0.
__global__ void addUp(const int* in, int* total, int n) {
    int t = threadIdx.x;
    loadShare(in, n);
    for (int gap = 1; gap < THREADS; gap *= 2) {
        if (t % (2 * gap) == 0)
            part[t] += part[t + gap];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(total, part[0]);
}

//| format = 1
//| title = "4.2 The reduction ladder"
//| values = { n = 10000, threads = 256 }
//| defines = { THREADS = "threads" }
//|
//| [buffers]
//| in = { type = "int", shape = "n", init = "1 + 7 * random()" }
//| total = { type = "int", shape = 1, init = 0, expect = "sum(k, n, in[k])" }
//|
//| [[launch]]
//| kernel = "addUp"
//| grid = "(n + threads - 1) / threads"
//| block = "threads"
//| args = ["in", "total", "n"]
//|
//| [exercise]
//| id = "course/reduction-ladder"
//| statement = '''
//| A *reduction* makes one number of many. Each block halves its share in shared memory, round after round, so
//| 256 numbers take 8 rounds and one atomic.
//|
//| This loop keeps every warp busy with only a few of its threads. Packing the busy threads together lets whole
//| warps rest. But take care: shared memory has 32 *banks*, word `k` lies in bank `k % 32`, and threads of a warp
//| that want different words of one bank must take turns.
//|
//| **Rewrite the loop so that it meets both goals.** Compare your tries with **Run → Profile**. To see what
//| they gain in time, set `n` to 16777216 and choose **Run → Pin this version** for each.
//| '''
//| hints = [
//|   "In a round with 64 additions, threads 0 to 63 should make them.",
//|   "Neighbouring threads should touch neighbouring words. Fold the upper half of the array onto the lower half.",
//| ]
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 333, threads = 64 } },
//|   { values = { n = 10000 }, goals = { instructions = 22000, bank_conflicts = 0 } },
//| ]
