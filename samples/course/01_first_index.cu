__global__ void square(const int* in, int* out) {
    // Which element is this thread's?
}

//| format = 1
//| title = "1.1 A first index"
//| values = { blocks = 4, threads = 32, n = "blocks * threads" }
//|
//| [buffers]
//| in = { type = "int", shape = "n", init = "1 + 20 * random()" }
//| out = { type = "int", shape = "n", expect = "in[i] * in[i]" }
//|
//| [[launch]]
//| kernel = "square"
//| grid = "blocks"
//| block = "threads"
//| args = ["in", "out"]
//|
//| [exercise]
//| id = "course/first-index"
//| statement = '''
//| A kernel has no loop over its elements. It is started once for each of them, in a *thread* of its own, and all
//| threads run the same code.
//|
//| Threads come in *blocks*. `threadIdx.x` counts the threads of a block from 0, `blockIdx.x` counts the blocks,
//| and `blockDim.x` is the number of threads in a block.
//|
//| **Make `out[i]` the square of `in[i]`.** There is exactly one thread for each element.
//|
//| Press F5 to run your code once and see the buffers. **Check** runs it with several sizes of block.
//| '''
//| hints = [
//|   "Every block has a thread 0, so `threadIdx.x` alone cannot be the index.",
//|   "The blocks before this one have taken `blockIdx.x * blockDim.x` elements.",
//| ]
//| cases = [
//|   { values = { blocks = 1, threads = 1 } },
//|   { values = { blocks = 1, threads = 32 } },
//|   { values = { blocks = 4, threads = 32 } },
//|   { values = { blocks = 3, threads = 50 } },
//| ]
