__global__ void add(const float* a, const float* b, float* sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] = a[i] + b[i];
}

//| format = 1
//| title = "1.5 More elements than threads"
//| values = { n = 3000, blocks = 4, threads = 128 }
//|
//| [buffers]
//| a = { type = "float", shape = "n", init = "random()" }
//| b = { type = "float", shape = "n", init = "sin(i / 100.0)" }
//| sum = { type = "float", shape = "n", expect = "a[i] + b[i]" }
//|
//| [[launch]]
//| kernel = "add"
//| grid = "blocks"
//| block = "threads"
//| args = ["a", "b", "sum", "n"]
//|
//| [exercise]
//| id = "course/grid-stride"
//| statement = '''
//| A grid need not grow with the data. Here it has a few blocks, whatever `n` is, so a thread must take several
//| elements.
//|
//| **Make the kernel work for any `n` and any grid.**
//|
//| The 32 threads of a *warp* run together, and memory serves them best when they ask for neighbouring elements.
//| The goal holds you to that.
//| '''
//| hints = [
//|   "The whole grid has `gridDim.x * blockDim.x` threads.",
//|   "Turn the `if` into a `for` that steps by the size of the grid. This is called a grid-stride loop.",
//| ]
//| cases = [
//|   { values = { n = 33 } },
//|   { values = { n = 512 } },
//|   { values = { n = 1001, blocks = 3, threads = 50 } },
//|   { values = { n = 8192 }, goals = { global_sectors = "n / 2" } },
//| ]
