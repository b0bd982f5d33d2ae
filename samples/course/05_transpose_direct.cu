// A block has TILE × TILE threads.
__global__ void transpose(const float* in, float* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float value = in[y * n + x];
    out[x * n + y] = value;
}

//| format = 1
//| title = "5.1 Transpose through a tile"
//| values = { n = 256, tile = 32 }
//| defines = { TILE = "tile" }
//|
//| [buffers]
//| in = { type = "float", shape = ["n", "n"], init = "x + 40 * sin(y / 8.0)" }
//| out = { type = "float", shape = ["n", "n"], expect = "in[x * n + y]" }
//|
//| [[launch]]
//| kernel = "transpose"
//| grid = ["(n + tile - 1) / tile", "(n + tile - 1) / tile"]
//| block = ["tile", "tile"]
//| args = ["in", "out", "n"]
//|
//| [exercise]
//| id = "course/transpose-direct"
//| statement = '''
//| A warp of this transpose reads along a row, and so must write down a column. **Run → Profile** shows 4 sectors
//| for each read and 32 for each write. Swapping `x` and `y` only moves the waste to the read.
//|
//| **Make both global accesses run along rows.** Let each block turn its tile round in shared memory.
//| '''
//| hints = [
//|   "Store the tile as you read it, wait at a barrier, and then read it with its two indices swapped.",
//|   "The tile itself moves too: one from row `top` and column `left` goes to row `left` and column `top`.",
//|   "At the edges, a thread that has nothing to read may still have something to write. Guard each access by itself.",
//| ]
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 45 } },
//|   { values = { n = 50, tile = 16 } },
//|   { values = { n = 128 }, goals = { global_sectors = "n * n / 4" } },
//|   { values = { n = 1024 }, goals = { microseconds = 15 } },
//| ]
