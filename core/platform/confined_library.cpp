#include "platform/confined_library.h"

#include "platform/shared_library.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <span>
#include <sys/mman.h>
#include <unistd.h>

namespace kp {

namespace {

/// Never destroyed, since the library may still be at work when the process ends.
std::vector<std::string>& openFolders() {
    static auto* folders = new std::vector<std::string>;
    return *folders;
}

/// Links are not resolved: some distributions make a toolkit's folders of nothing else.
std::FILE* openIfInside(const char* name, const char* mode) {
    const std::string path = std::filesystem::path(name).lexically_normal();
    if (std::ranges::any_of(openFolders(), [&](const std::string& folder) { return path.starts_with(folder + '/'); }))
        return std::fopen(path.c_str(), mode);
    errno = ENOENT;
    return nullptr;
}

/// What an entry of a library's dynamic section holds; 0 where there is none.
ElfW(Addr) dynamicEntry(const link_map& library, ElfW(Sxword) tag) {
    const ElfW(Dyn)* entry = library.l_ld;
    while (entry->d_tag != tag && entry->d_tag != DT_NULL)
        ++entry;
    return entry->d_tag == tag ? entry->d_un.d_ptr : 0;
}

template <class T> T* at(ElfW(Addr) address) {
    return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr): ELF gives addresses as numbers.
}

} // namespace

// The library calls the C library through a table of addresses, in which ours takes the place of fopen's.
void confineLibrary(const std::string& path, std::vector<std::string> folders) {
    openFolders() = std::move(folders);
    link_map* library = nullptr;
    void* handle = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!handle || ::dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library)) != 0)
        throw LibraryError(path + " is not loaded");
    const auto* symbols = at<const ElfW(Sym)>(dynamicEntry(*library, DT_SYMTAB));
    const auto* names = at<const char>(dynamicEntry(*library, DT_STRTAB));
    const std::span imports(at<const ElfW(Rela)>(dynamicEntry(*library, DT_JMPREL)),
                            dynamicEntry(*library, DT_PLTRELSZ) / sizeof(ElfW(Rela)));
    const auto pageBytes = static_cast<ElfW(Addr)>(::sysconf(_SC_PAGESIZE));
    bool isConfined = false;
    for (const ElfW(Rela) & imported : imports) {
        const std::string_view name = names + symbols[ELF64_R_SYM(imported.r_info)].st_name;
        const ElfW(Addr) slot = library->l_addr + imported.r_offset;
        if ((name == "fopen" || name == "fopen64") &&
            ::mprotect(at<void>(slot - slot % pageBytes), pageBytes, PROT_READ | PROT_WRITE) == 0) {
            *at<decltype(&openIfInside)>(slot) = openIfInside;
            isConfined = true;
        }
    }
    if (!isConfined)
        throw LibraryError(path + " opens files in a way that Kernelpad cannot restrict");
}

} // namespace kp
