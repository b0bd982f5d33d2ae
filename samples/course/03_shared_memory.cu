// A block has THREADS threads, and one row.
__global__ void subtractMean(const float* in, float* out) {
    const float* row = in + blockIdx.x * THREADS;
    float total = 0.0f;
    for (int k = 0; k < THREADS; ++k)
        total += row[k];
    out[blockIdx.x * THREADS + threadIdx.x] = row[threadIdx.x] - total / THREADS;
}

//| format = 1
//| title = "3.1 Shared memory"
//| values = { rows = 16, threads = 128 }
//| defines = { THREADS = "threads" }
//|
//| [buffers]
//| in = { type = "float", shape = ["rows", "threads"], init = "floor(100 * random())" }
//|
//| [buffers.out]
//| type = "float"
//| shape = ["rows", "threads"]
//| expect = "in[i] - sum(k, threads, in[y * threads + k]) / threads"
//|
//| [[launch]]
//| kernel = "subtractMean"
//| grid = "rows"
//| block = "threads"
//| args = ["in", "out"]
//|
//| [exercise]
//| id = "course/shared-memory"
//| statement = '''
//| Every thread of this kernel reads its block's whole row from global memory, which is far from the threads and
//| slow.
//|
//| An array that is declared `__shared__` lies on the chip. Each block has one copy of it, which all its threads
//| see. `__syncthreads()` is a *barrier*: no thread of the block goes on until all have reached it.
//|
//| **Read each element from global memory only once.**
//| '''
//| hints = [
//|   "Declare `__shared__ float row[THREADS];` and let each thread fetch one element of it.",
//|   "A thread may add up the row only when all the others have stored their element.",
//| ]
//| cases = [
//|   { values = { rows = 1, threads = 1 } },
//|   { values = { rows = 3, threads = 50 } },
//|   { values = { rows = 16, threads = 128 }, goals = { global_sectors = "rows * threads / 4" } },
//| ]
