__global__ void label(int* index, int* block, int* thread, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    // Find the row too, and then fill this thread's cell of all three buffers.
    index[x] = x;
}

//| format = 1
//| title = "1.2 Rows and columns"
//| values = { wide = 8, high = 4, across = 4, down = 6, width = "across * wide", height = "down * high" }
//|
//| [buffers]
//| index = { type = "int", shape = ["height", "width"], expect = "i" }
//| block = { type = "int", shape = ["height", "width"], expect = "y / high * across + x / wide" }
//| thread = { type = "int", shape = ["height", "width"], expect = "y % high * wide + x % wide" }
//|
//| [[launch]]
//| kernel = "label"
//| grid = ["across", "down"]
//| block = ["wide", "high"]
//| args = ["index", "block", "thread", "width"]
//|
//| [exercise]
//| id = "course/indexing"
//| statement = '''
//| For a picture, blocks and threads are laid out in two dimensions, and each index has an `.x` and a `.y`.
//| `gridDim` counts the blocks as `blockDim` counts the threads. Memory stays flat: one row follows the other.
//|
//| **Have each thread label its cell** in three buffers, each `width` cells wide:
//|
//| - `index` gets the cell's place in memory;
//| - `block` gets the number of the thread's block;
//| - `thread` gets the thread's number within its block.
//|
//| Blocks and threads are numbered along their rows, as cells are. Afterwards, look at `block` and `thread` as
//| heat maps. Right-click a cell and ask *Who wrote this?*
//| '''
//| hints = [
//|   "The row `y` is found as `x` is, with `.y` throughout.",
//|   "The cell in row `y` and column `x` lies at `y * width + x`.",
//|   "A row of blocks has `gridDim.x` of them, and a row of threads `blockDim.x`.",
//| ]
//| cases = [
//|   { values = { wide = 4, high = 4, across = 1, down = 1 } },
//|   { values = { wide = 8, high = 4, across = 4, down = 6 } },
//|   { values = { wide = 3, high = 5, across = 7, down = 2 } },
//| ]
