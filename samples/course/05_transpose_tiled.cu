__global__ void transpose(const float* in, float* out, int n) {
    __shared__ float tile[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    if (left + tx < n && top + ty < n)
        tile[ty][tx] = in[(top + ty) * n + left + tx];
    __syncthreads();
    if (top + tx < n && left + ty < n)
        out[(left + ty) * n + top + tx] = tile[tx][ty];
}

//| format = 1
//| title = "5.2 Bank conflicts"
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
//| id = "course/transpose-tiled"
//| statement = '''
//| This transpose reads and writes global memory along rows. But shared memory has 32 banks, and each serves one
//| word at a time. Choose **Run → Profile** and click the last line: a column of the tile lies in a single bank,
//| so the warp needs 32 turns to read it.
//|
//| **Get rid of the conflicts,** with little more shared memory.
//|
//| To see what it gains, set `n` to 4096 and choose **Run → Pin this version** before you change the kernel.
//| '''
//| hints = [
//|   "Word `k` lies in bank `k % 32`, and the rows of the tile are 32 words apart.",
//|   "Change only the tile's declaration. One unused column shifts each row by a bank.",
//| ]
//| cases = [
//|   { values = { n = 1 } },
//|   { values = { n = 45 } },
//|   { values = { n = 128 }, goals = { bank_conflicts = 0, shared_bytes = 4400, global_sectors = "n * n / 4" } },
//|   { values = { n = 1024 }, goals = { microseconds = 10 } },
//| ]
