// The plate of the Jacobi and SOR samples, solved by conjugate gradients.
//
// The equations are A u = b, where A is 4 times a cell less its neighbours, and b comes from the
// edges. Each iteration picks a direction p that undoes none of the earlier ones, and goes along
// it as far as is best. That needs no omega, and about n iterations where Jacobi needs n * n.
// The price is sums over the whole grid, each of which ends a launch.
//
// Try: run Jacobi, SOR and multigrid too. Then plot the curves against work.
struct Sums { float rq, pq, rp; };    // Dot products of r, p and q = A p.

// The index of this thread's cell, or -1 on the edges and beyond them.
__device__ int innerCell(int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    return x < 1 || y < 1 || x >= n - 1 || y >= n - 1 ? -1 : y * n + x;
}

__device__ float timesA(const float* v, int i, int n) {
    return (v[i] - v[i - 1]) + (v[i] - v[i + 1]) + (v[i] - v[i - n]) + (v[i] - v[i + n]);
}

// A warp adds its 32 terms up first, so that only one of its threads needs an atomic.
__device__ void addTo(float* sum, float term) {
    for (int distance = 16; distance > 0; distance /= 2)
        term += __shfl_down_sync(0xffffffff, term, distance);
    if (threadIdx.x == 0)
        atomicAdd(sum, term);
}

// Textbooks update r with less work. Working it out anew lets you paint into u.
__global__ void residual(const float* u, const float* q, float* r, Sums* sums, int n) {
    int i = innerCell(n);
    if (i >= 0)
        r[i] = -timesA(u, i, n);
    addTo(&sums->rq, i < 0 ? 0 : r[i] * q[i]);
}

__global__ void direction(const float* r, float* p, const Sums* sums, int n) {
    int i = innerCell(n);
    float beta = sums->pq > 0 ? -sums->rq / sums->pq : 0;
    if (i >= 0)
        p[i] = r[i] + beta * p[i];
}

__global__ void clear(Sums* sums) { *sums = {}; }

__global__ void multiply(const float* r, const float* p, float* q, Sums* sums, int n) {
    int i = innerCell(n);
    if (i >= 0)
        q[i] = timesA(p, i, n);
    addTo(&sums->pq, i < 0 ? 0 : p[i] * q[i]);
    addTo(&sums->rp, i < 0 ? 0 : r[i] * p[i]);
}

__global__ void advance(float* u, const float* p, const Sums* sums, int n) {
    int i = innerCell(n);
    float alpha = sums->pq > 0 ? sums->rp / sums->pq : 0;
    if (i >= 0)
        u[i] += alpha * p[i];
}

//| format = 1
//| title = "Laplace solver (conjugate gradients)"
//| values = { n = 96, h = "1.0 / (n - 1)", across = "(n + 31) / 32", down = "(n + 7) / 8" }
//|
//| [buffers.u]
//| type = "float"
//| shape = ["n", "n"]
//| init = "y == 0 ? sin(M_PI * x * h) : 0"
//| expect = "sin(M_PI * x * h) * sinh(M_PI * (1 - y * h)) / sinh(M_PI)"
//| tolerance = 0.001
//|
//| [buffers.r]
//| type = "float"
//| shape = ["n", "n"]
//| init = 0
//|
//| [buffers.p]
//| type = "float"
//| shape = ["n", "n"]
//| init = 0
//|
//| [buffers.q]
//| type = "float"
//| shape = ["n", "n"]
//| init = 0
//|
//| [buffers.sums]
//| type = "Sums"
//| shape = 1
//| init = { rq = 0, pq = 0, rp = 0 }
//|
//| [[launch]]
//| kernel = "residual"
//| grid = ["across", "down"]
//| block = [32, 8]
//| args = ["u", "q", "r", "sums", "n"]
//|
//| [[launch]]
//| kernel = "direction"
//| grid = ["across", "down"]
//| block = [32, 8]
//| args = ["r", "p", "sums", "n"]
//|
//| [[launch]]
//| kernel = "clear"
//| grid = 1
//| block = 1
//| args = ["sums"]
//|
//| [[launch]]
//| kernel = "multiply"
//| grid = ["across", "down"]
//| block = [32, 8]
//| args = ["r", "p", "q", "sums", "n"]
//|
//| [[launch]]
//| kernel = "advance"
//| grid = ["across", "down"]
//| block = [32, 8]
//| args = ["u", "p", "sums", "n"]
//|
//| [loop]
//| count = 20000
//| watch = "u"
//| until = 1e-5
