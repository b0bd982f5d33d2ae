// A product of matrices in half precision.
// Versions: half_floats, wmma
#include <mma.h>
using namespace nvcuda::wmma;

__global__ void multiply(const __half* a, const __half* b, float* c, int n) {
    if (VERSION == 0) {
        int row = blockIdx.y * 4 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
        float sum = 0;
        for (int k = 0; k < n; ++k) sum += __half2float(a[row * n + k]) * __half2float(b[k * n + column]);
        c[row * n + column] = sum;
        return;
    }
    int row = (blockIdx.y * 4 + threadIdx.y) * 16, column = blockIdx.x * 16;
    fragment<matrix_a, 16, 16, 16, __half, row_major> left;
    fragment<matrix_b, 16, 16, 16, __half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0);
    for (int k = 0; k < n; k += 16) {
        load_matrix_sync(left, a + row * n + k, n);
        load_matrix_sync(right, b + k * n + column, n);
        mma_sync(sum, left, right, sum);
    }
    store_matrix_sync(c + row * n + column, sum, n, mem_row_major);
}

//| format = 1
//| values = { version = 0, n = 2048 }
//| defines = { VERSION = "version" }
//| buffers.a = { type = "__half", shape = ["n", "n"], init = "i % 251 * 0.004" }
//| buffers.b = { type = "__half", shape = ["n", "n"], init = "i % 251 * 0.004" }
//| buffers.c = { type = "float", shape = ["n", "n"] }
//| [[launch]]
//| kernel = "multiply"
//| grid = ["version ? n / 16 : n / 32", "version ? n / 64 : n / 4"]
//| block = ["32", "4"]
//| args = ["a", "b", "c", "n"]
