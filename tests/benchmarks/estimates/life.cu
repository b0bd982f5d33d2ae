// One generation of Conway's game.
// Versions: bytes, wrapped_by_modulo, ints
#if VERSION == 2
using Cell = int;
#else
using Cell = unsigned char;
#endif

__global__ void live(const int* before, int* after, int n) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y, around = 0;
    const Cell* cells = (const Cell*)before;
    for (int j = -1; j <= 1; ++j)
        for (int k = -1; k <= 1; ++k)
            around += VERSION == 1 ? cells[(y + j + n) % n * n + (x + k + n) % n] : cells[(y + j & n - 1) * n + (x + k & n - 1)];
    ((Cell*)after)[y * n + x] = around == 3 || (around == 4 && cells[y * n + x]);
}

//| format = 1
//| values = { version = 0, n = 4096 }
//| defines = { VERSION = "version" }
//| buffers.before = { type = "int", shape = ["n", "n"], init = "random() < 0.3" }
//| buffers.after = { type = "int", shape = ["n", "n"], init = "0" }
//| [[launch]]
//| kernel = "live"
//| grid = ["n / 32", "n / 8"]
//| block = ["32", "8"]
//| args = ["before", "after", "n"]
