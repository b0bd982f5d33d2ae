// Wärme: every key of format 1 but `program`.
__constant__ float weights[2];

__global__ void fill(float* out, cudaTextureObject_t table, float2 at) {
    extern __shared__ float stage[];
    stage[threadIdx.x] = tex2D<float>(table, at.x, at.y);
    out[threadIdx.x] = stage[threadIdx.x] * GAIN + weights[1];
}

__global__ void halve(const float* u, float* v, int pitch, int row) {
    v[row * pitch + threadIdx.x] = weights[0] * u[row * pitch + threadIdx.x];
}

//| format = 1
//| # A comment on a line of its own.
//| title = "Format 1"
//| device = "sim:t4"
//| timeout = 30
//| values = { n = 4, gain = "n / 2" }  # And one behind a key.
//| sliders = { gain = [1, 8] }
//| defines = { GAIN = "gain" }
//| options = ["--fmad=false"]
//| symbols = { weights = "w" }
//|
//| [buffers]
//| w = { type = "float", shape = 2, data = [0.5, 100] }
//| table = { type = "float", shape = [2, 2], file = "format-1.csv" }
//| u = { type = "float", shape = [2, "n"], pitch = 8, init = "64 + x" }
//| v = { type = "float", shape = [2, "n"], pitch = 8, init = 0 }
//| noise = { type = "int", shape = 3, init = "1000 * random()" }
//|
//| [buffers.out]
//| type = "float"
//| shape = "n"
//| expect = "106.05"
//| expect_where = "i < 2"
//| tolerance = 1e-3
//|
//| [textures]
//| smooth = { buffer = "table", dims = 2, address = "wrap", filter = "linear", normalized = true }
//|
//| [[launch]]
//| phase = "before"
//| kernel = "fill"
//| grid = 1
//| block = ["n", 1, 1]
//| shared = "n * sizeof(float)"
//| args = ["out", "smooth", { x = 1.25, y = 0.75 }]
//|
//| [[launch]]
//| for = { row = 2 }
//| [[launch.launch]]
//| kernel = "halve"
//| grid = 1
//| block = "n"
//| args = ["u", "v", 8, "row"]
//|
//| [loop]
//| count = 50
//| swap = ["u", "v"]
//| watch = "u"
//| measure = "u[0]"
//| until = 5
//|
//| [guesses]
//| "values.n" = { is = 4, why = "the post does not say" }
