// A block has TILE × TILE threads.
__global__ void multiply(const float* a, const float* b, float* c, int n) {
    int col = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
    if (row >= n || col >= n)
        return;
    float total = 0.0f;
    for (int k = 0; k < n; ++k)
        total += a[row * n + k] * b[k * n + col];
    c[row * n + col] = total;
}

//| format = 1
//| title = "7.2 A product in tiles"
//| values = { n = 96, tile = 16 }
//| defines = { TILE = "tile" }
//|
//| [buffers]
//| a = { type = "float", shape = ["n", "n"], init = "sin(0.1 * x + 0.2 * y + 1) / 4" }
//| b = { type = "float", shape = ["n", "n"], init = "cos(0.1 * y - 0.15 * x) / 4" }
//| c = { type = "float", shape = ["n", "n"], expect = "sum(k, n, a[y * n + k] * b[k * n + x])" }
//|
//| [[launch]]
//| kernel = "multiply"
//| grid = ["(n + tile - 1) / tile", "(n + tile - 1) / tile"]
//| block = ["tile", "tile"]
//| args = ["a", "b", "c", "n"]
//|
//| [exercise]
//| id = "course/tiled-multiply"
//| statement = '''
//| The threads of a block fetch the same rows of `a` and the same columns of `b` again and again.
//|
//| **Let the block fetch each tile once,** into shared memory. It walks along `a` and down `b`, a tile of each at
//| a time, and every thread adds that pair's share to its own cell.
//|
//| Afterwards, double `tile` and see in **Run → Profile** how the sectors halve.
//| '''
//| hints = [
//|   "In each step a thread fetches one element of `a`'s tile and one of `b`'s. Where the tile sticks out, it stores 0.",
//|   "A thread without a cell of `c` must still fetch, so the early `return` has to go.",
//|   "The loop needs two barriers: one before the tiles are used, and one before they are replaced.",
//| ]
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 37 } },
//|   { values = { n = 20, tile = 8 } },
//|   { values = { n = 64 }, goals = { global_sectors = "n * n * n / 50" } },
//|   { values = { n = 384 }, goals = { microseconds = 27 } },
//| ]
