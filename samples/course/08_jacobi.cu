#include <vector>

// One sweep. Both plates have n × n cells.
__global__ void sweep(const float* u, float* next, int n) {
}

// The reference: what your code must give, as a loop for the processor.
void expected(float* u, int n, int sweeps) {
    for (int done = 0; done < sweeps; ++done) {
        std::vector<float> old(u, u + n * n);
        for (int y = 1; y < n - 1; ++y) {
            for (int x = 1; x < n - 1; ++x) {
                int i = y * n + x;
                u[i] = 0.25f * (old[i - 1] + old[i + 1] + old[i - n] + old[i + n]);
            }
        }
    }
}

//| format = 1
//| title = "8.2 Jacobi's method"
//| values = { n = 48, sweeps = 200 }
//|
//| [buffers]
//| u = { type = "float", shape = ["n", "n"], init = "y == 0 ? 100 : x == 0 ? 50 : 10 * random()" }
//| v = { type = "float", shape = ["n", "n"], init = 0 }
//|
//| [[launch]]
//| kernel = "sweep"
//| grid = ["(n + 15) / 16", "(n + 15) / 16"]
//| block = [16, 16]
//| args = ["u", "v", "n"]
//|
//| [loop]
//| count = "sweeps"
//| swap = ["u", "v"]
//| watch = "u"
//|
//| [reference]
//| function = "expected"
//| args = ["u", "n", "sweeps"]
//|
//| [exercise]
//| id = "course/jacobi"
//| statement = '''
//| The edges of a plate are held at fixed temperatures. When the heat has settled, each inner cell is the mean of
//| its four neighbours. That is Laplace's equation, and Jacobi's method solves it by taking those means again and
//| again.
//|
//| **Write one sweep,** from `u` into `next`. The launch is repeated for you, and the two buffers trade places
//| after each sweep. `next` starts out as zeros.
//|
//| Press F5 to watch the heat spread.
//| '''
//| hints = [
//|   "A thread beyond the plate does nothing, and one on its edge has no four neighbours.",
//|   "After the swap, `next` is the plate. So the edge must be copied into it.",
//| ]
//| cases = [
//|   { values = { n = 3, sweeps = 1 } },
//|   { values = { n = 16, sweeps = 2 } },
//|   { values = { n = 37, sweeps = 25 } },
//| ]
