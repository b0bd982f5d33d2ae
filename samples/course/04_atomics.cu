// *count starts at 0.
__global__ void countAbove(const float* in, int* count, float limit, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > limit)
        *count += 1;
}

//| format = 1
//| title = "4.1 Atomics"
//| values = { n = 1000, limit = 0.25, threads = 128 }
//|
//| [buffers]
//| in = { type = "float", shape = "n", init = "floor(64 * random()) / 64" }
//| count = { type = "int", shape = 1, init = 0, expect = "sum(k, n, in[k] > limit)" }
//|
//| [[launch]]
//| kernel = "countAbove"
//| grid = "(n + threads - 1) / threads"
//| block = "threads"
//| args = ["in", "count", "limit", "n"]
//|
//| [exercise]
//| id = "course/atomics"
//| statement = '''
//| This kernel should count the elements above a limit, and counts far too few.
//|
//| `*count += 1` is a read, an addition and a write. Threads that read at the same time all write the same number
//| back, and all but one of their additions are lost. A barrier cannot help, since blocks do not wait for each
//| other.
//|
//| **Make the count right.**
//| '''
//| hints = [
//|   "An *atomic* operation does all three steps as one.",
//|   "`atomicAdd(pointer, amount)` takes the address of the number.",
//| ]
//| cases = [
//|   { values = { n = 33 } },
//|   { values = { n = 1000 } },
//|   { values = { n = 4097, limit = 0.75 } },
//| ]
