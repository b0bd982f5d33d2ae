// One block of THREADS threads, with an element each.
__global__ void passAround(int* ring, int rounds) {
    __shared__ int own[THREADS];
    int t = threadIdx.x;
    own[t] = ring[t];
    __syncthreads();
    for (int round = 0; round < rounds; ++round) {
        own[t] = (own[t] + own[(t + 1) % THREADS]) % 1000;
        __syncthreads();
    }
    ring[t] = own[t];
}

// The reference: what your code must give, as a loop for the processor.
void expected(int* ring, int rounds) {
    for (int round = 0; round < rounds; ++round) {
        int first = ring[0];
        for (int t = 0; t < THREADS; ++t)
            ring[t] = (ring[t] + (t + 1 < THREADS ? ring[t + 1] : first)) % 1000;
    }
}

//| format = 1
//| title = "3.2 Barriers"
//| values = { threads = 96, rounds = 5 }
//| defines = { THREADS = "threads" }
//|
//| [buffers]
//| ring = { type = "int", shape = "threads", init = "1 + 99 * random()" }
//|
//| [[launch]]
//| kernel = "passAround"
//| grid = 1
//| block = "threads"
//| args = ["ring", "rounds"]
//|
//| [reference]
//| function = "expected"
//| args = ["ring", "rounds"]
//|
//| [exercise]
//| id = "course/barriers"
//| statement = '''
//| In each round, every element of a ring adds what its right neighbour held *before* that round.
//|
//| The kernel has a barrier after each round, and still has a *race*: one thread writes a cell that another
//| reads, and nothing says which comes first. On a GPU such a kernel can be right a thousand times and then
//| wrong.
//|
//| **Find the race, and mend it.**
//|
//| From here on, some exercises have a *reference* under the kernel: plain C++ that says what is expected.
//| '''
//| hints = [
//|   "Thread 31 reads `own[32]`. What may thread 32 have done by then?",
//|   "Split the line in two: first all threads read into a variable, then all write. Each half needs a barrier behind it.",
//| ]
//| cases = [
//|   { values = { threads = 96, rounds = 1 } },
//|   { values = { threads = 32, rounds = 4 } },
//|   { values = { threads = 201, rounds = 7 } },
//| ]
