// A block has THREADS threads, which is a multiple of 32.
__global__ void sumByWarps(const int* in, int* sums, int n) {
    __shared__ int part[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    part[t] = i < n ? in[i] : 0;
    for (int half = 16; half > 0; half /= 2) {
        __syncthreads();
        if (t % 32 < half)
            part[t] += part[t + half];
    }
    if (t % 32 == 0 && i < n)
        sums[i / 32] = part[t];
}

//| format = 1
//| title = "4.3 Shuffles"
//| values = { n = 10000, threads = 256 }
//| defines = { THREADS = "threads" }
//|
//| [buffers]
//| in = { type = "int", shape = "n", init = "1 + 7 * random()" }
//| sums = { type = "int", shape = "(n + 31) / 32", expect = "sum(k, min(32, n - 32 * i), in[32 * i + k])" }
//|
//| [[launch]]
//| kernel = "sumByWarps"
//| grid = "(n + threads - 1) / threads"
//| block = "threads"
//| args = ["in", "sums", "n"]
//|
//| [exercise]
//| id = "course/shuffles"
//| statement = '''
//| This kernel adds up each group of 32 numbers. The top of the ladder needs neither shared memory nor a barrier
//| for that, since the threads of a warp can read each other's registers:
//|
//|     __shfl_down_sync(0xffffffff, value, distance)
//|
//| gives each thread the `value` of the thread that is `distance` lanes above it. The mask names the lanes that
//| take part, and all of them must make the call.
//|
//| **Get the same sums without shared memory.** Then stop in your loop (F9), and watch `value` in all 32 lanes as
//| you step (F10).
//| '''
//| hints = [
//|   "Fold the warp in half five times, at the distances 16, 8, 4, 2 and 1.",
//|   "Only lane 0 ends with the whole sum. A thread's lane is `threadIdx.x % 32`.",
//|   "A thread beyond `n` must still shuffle, so give it a 0.",
//| ]
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 333, threads = 64 } },
//|   { values = { n = 10000 }, goals = { shared_bytes = 0, global_sectors = "n / 6" } },
//| ]
