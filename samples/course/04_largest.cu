// *largest holds nothing yet.
void solve(const float* in, float* largest, int n) {
}

// The reference: what your code must give, as a loop for the processor.
void expected(const float* in, float* largest, int n) {
    *largest = in[0];
    for (int i = 1; i < n; ++i)
        *largest = fmaxf(*largest, in[i]);
}

//| format = 1
//| title = "4.4 The largest of many"
//| values = { n = 5000, shift = 0 }
//|
//| [buffers]
//| in = { type = "float", shape = "n", init = "shift + 100 * random()" }
//| largest = { type = "float", shape = 1 }
//|
//| [[launch]]
//| function = "solve"
//| args = ["in", "largest", "n"]
//|
//| [reference]
//| function = "expected"
//| args = ["in", "largest", "n"]
//|
//| [exercise]
//| id = "course/largest"
//| statement = '''
//| There is no `atomicMax` for floats, so the blocks need another way to join their results. They cannot wait for
//| each other. But a launch does not begin before the one ahead of it has ended.
//|
//| **Find the largest element,** with kernels and launches of your own. `solve()` may get scratch memory with
//| `cudaMalloc`, and should give it back with `cudaFree`.
//| '''
//| hints = [
//|   "Let each block store its own largest element in scratch memory. A second launch with one block then reduces those.",
//|   "With a grid-stride loop, one kernel serves for both launches.",
//|   "All elements may be negative, so a spare thread must start from `-INFINITY` and not from 0.",
//| ]
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 300, shift = -200 } },
//|   { values = { n = 5000 } },
//|   { values = { n = 70001 }, goals = { global_sectors = "n / 6" } },
//| ]
