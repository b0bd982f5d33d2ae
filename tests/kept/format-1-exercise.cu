// The teacher's own kernel is the reference.
__global__ void reverse(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[n - 1 - i];
}

//| format = 1
//| title = "Reverse"
//| seed = 42
//| values = { n = 8 }
//|
//| [buffers]
//| in = { type = "int", shape = "n", init = "1000 * random()" }
//| out = { type = "int", shape = "n + 1" }
//|
//| [[launch]]
//| kernel = "reverse"
//| grid = "(n + 31) / 32"
//| block = 32
//| args = ["in", "out", "n"]
//|
//| [reference]
//| kernel = "reverse"
//| grid = "n"
//| block = 1
//| args = ["in", "out", "n"]
//|
//| [exercise]
//| id = "reverse"
//| statement = """
//| Turn `in` round.
//| """
//| starter = "__global__ void reverse(const int* in, int* out, int n) {}\n"
//| hints = ["The last element is `in[n - 1]`."]
//| cases = [
//|   { values = { n = 8 }, goals = { global_sectors = 4, bank_conflicts = 0, shared_bytes = 0, instructions = 99, launches = 1 } },
//|   { values = { n = 33 }, private = true },
//| ]
