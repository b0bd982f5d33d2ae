// a has `rows` rows of `inner` elements, and b has `inner` rows of `columns`.
__global__ void multiply(const float* a, const float* b, float* c, int rows, int inner, int columns) {
}

// The reference: what your code must give, as a loop for the processor.
void expected(const float* a, const float* b, float* c, int rows, int inner, int columns) {
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            float total = 0.0f;
            for (int k = 0; k < inner; ++k)
                total += a[row * inner + k] * b[k * columns + column];
            c[row * columns + column] = total;
        }
    }
}

//| format = 1
//| title = "7.1 A matrix product"
//| values = { rows = 40, inner = 24, columns = 64 }
//|
//| [buffers]
//| a = { type = "float", shape = ["rows", "inner"], init = "random() - 0.5" }
//| b = { type = "float", shape = ["inner", "columns"], init = "random() - 0.5" }
//| c = { type = "float", shape = ["rows", "columns"] }
//|
//| [[launch]]
//| kernel = "multiply"
//| grid = ["(columns + 15) / 16", "(rows + 15) / 16"]
//| block = [16, 16]
//| args = ["a", "b", "c", "rows", "inner", "columns"]
//|
//| [reference]
//| function = "expected"
//| args = ["a", "b", "c", "rows", "inner", "columns"]
//|
//| [exercise]
//| id = "course/multiply"
//| statement = '''
//| Most kernels begin as a loop nest for the processor. The loops whose turns do not depend on each other become
//| the grid, and the others stay in the kernel.
//|
//| **Turn the reference into a kernel** for `c = a × b`. The grid has a thread for each cell of `c`, with the
//| columns along `x`, and is rounded up to blocks of 16 × 16.
//| '''
//| hints = [
//|   "The two outer loops become the thread's row and column. The loop over `k` stays.",
//|   "Add up in a variable, and write `c` once at the end.",
//| ]
//| cases = [
//|   { values = { rows = 1, inner = 1, columns = 1 } },
//|   { values = { rows = 16, inner = 16, columns = 16 } },
//|   { values = { rows = 35, inner = 7, columns = 18 } },
//|   { values = { rows = 40, inner = 24, columns = 64 }, goals = { global_sectors = 10000 } },
//| ]
