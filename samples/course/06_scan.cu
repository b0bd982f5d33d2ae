// A block has THREADS threads, and one row.
__global__ void scanRows(const int* in, int* out) {
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    int total = 0;
    for (int k = 0; k <= t; ++k)
        total += in[i - k];
    out[i] = total;
}

//| format = 1
//| title = "6.2 Scan"
//| values = { rows = 16, threads = 256 }
//| defines = { THREADS = "threads" }
//|
//| [buffers]
//| in = { type = "int", shape = ["rows", "threads"], init = "1 + 4 * random()" }
//| out = { type = "int", shape = ["rows", "threads"], expect = "sum(k, x + 1, in[y * threads + k])" }
//|
//| [[launch]]
//| kernel = "scanRows"
//| grid = "rows"
//| block = "threads"
//| args = ["in", "out"]
//|
//| [exercise]
//| id = "course/scan"
//| statement = '''
//| A *scan* gives the running totals of a row. It looks like work for one thread, and here the last thread does
//| add up all 256 numbers.
//|
//| But the threads can use each other's sums. In every round, each adds the value that is `gap` places to its
//| left, and then the gap doubles. So 256 numbers take 8 rounds.
//|
//| **Write that scan in shared memory.** Stop in its loop (F9) to watch the sums grow.
//| '''
//| hints = [
//|   "After the round with a gap of 4, each cell holds the sum of up to 8 elements.",
//|   "A thread reads a cell that another is about to change, as in exercise 3.2.",
//| ]
//| cases = [
//|   { values = { rows = 1, threads = 1 } },
//|   { values = { rows = 3, threads = 50 } },
//|   { values = { rows = 16, threads = 256 }, goals = { global_sectors = "rows * threads / 4", instructions = 16000 } },
//| ]
