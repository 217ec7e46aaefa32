#include "collect/run/executable.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { TEXT_LIMIT = 4096, SEGMENT_LIMIT = 256, ENTRY_LIMIT = 4096 };

struct elf {
    int descriptor;
    bool wide;
    size_t count;
    Elf64_Phdr segments[SEGMENT_LIMIT];
};

static bool read_at(const struct elf *elf, void *bytes, size_t size, uint64_t offset)
{
    return offset < INT64_MAX &&
           pread(elf->descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

static const char *text_at(const struct elf *elf, struct arena *arena, uint64_t offset)
{
    char text[TEXT_LIMIT];
    ssize_t got = offset < INT64_MAX ? pread(elf->descriptor, text, sizeof text, (off_t)offset) : 0;
    return arena_bytes(arena, text, got > 0 ? strnlen(text, (size_t)got) : 0);
}

static bool read_segments(struct elf *elf, const unsigned char *start, uint64_t file_size)
{
    Elf64_Ehdr wide;
    Elf32_Ehdr narrow;
    memcpy(&wide, start, sizeof wide);
    memcpy(&narrow, start, sizeof narrow);
    elf->count = elf->wide ? wide.e_phnum : narrow.e_phnum;
    for (size_t i = 0; i < elf->count; i++) {
        Elf32_Phdr small = {0};
        Elf64_Phdr *segment = &elf->segments[i % SEGMENT_LIMIT];
        if (i == SEGMENT_LIMIT ||
            !(elf->wide ? read_at(elf, segment, sizeof *segment, wide.e_phoff + i * sizeof *segment)
                        : read_at(elf, &small, sizeof small, narrow.e_phoff + i * sizeof small)))
            return false;
        if (!elf->wide)
            *segment = (Elf64_Phdr){.p_type = small.p_type,
                                    .p_offset = small.p_offset,
                                    .p_vaddr = small.p_vaddr,
                                    .p_filesz = small.p_filesz};
        if (segment->p_type == PT_LOAD && segment->p_offset + segment->p_filesz > file_size)
            return false;
    }
    return elf->count > 0;
}

static bool read_entry(const struct elf *elf, const Elf64_Phdr *dynamic, size_t index,
                       Elf64_Dyn *entry)
{
    Elf32_Dyn small = {0};
    size_t size = elf->wide ? sizeof *entry : sizeof small;
    if (index >= ENTRY_LIMIT || (index + 1) * size > dynamic->p_filesz ||
        !read_at(elf, elf->wide ? (void *)entry : &small, size, dynamic->p_offset + index * size))
        return false;
    if (!elf->wide)
        *entry = (Elf64_Dyn){small.d_tag, {small.d_un.d_val}};
    return entry->d_tag != DT_NULL;
}

/* Returns whether the file says that it is a program. */
static bool read_dynamic(const struct elf *elf, const Elf64_Phdr *dynamic, struct arena *arena,
                         struct executable *executable)
{
    Elf64_Dyn entry;
    uint64_t strings = 0;
    bool is_program = false;
    for (size_t i = 0; read_entry(elf, dynamic, i, &entry); i++) {
        is_program |= entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE);
        for (const Elf64_Phdr *segment = elf->segments;
             entry.d_tag == DT_STRTAB && segment < elf->segments + elf->count; segment++)
            if (segment->p_type == PT_LOAD &&
                entry.d_un.d_ptr - segment->p_vaddr < segment->p_filesz)
                strings = entry.d_un.d_ptr - segment->p_vaddr + segment->p_offset;
    }
    for (size_t i = 0; strings && read_entry(elf, dynamic, i, &entry); i++) {
        if (entry.d_tag == DT_NEEDED)
            strings_add(arena, &executable->needed,
                        text_at(elf, arena, strings + entry.d_un.d_val));
        else if (entry.d_tag == DT_RPATH || entry.d_tag == DT_RUNPATH)
            *(entry.d_tag == DT_RPATH ? &executable->rpath : &executable->runpath) =
                text_at(elf, arena, strings + entry.d_un.d_val);
    }
    return is_program;
}

static void read_elf(struct elf *elf, const unsigned char *start, uint64_t file_size,
                     struct arena *arena, struct executable *executable)
{
    bool little = start[EI_DATA] == ELFDATA2LSB;
    int type = start[EI_NIDENT + !little];
    elf->wide = start[EI_CLASS] == ELFCLASS64;
    executable->bits = elf->wide ? 64 : 32;
    executable->machine = start[EI_NIDENT + 2 + !little] | start[EI_NIDENT + 2 + little] << 8;
    if ((type != ET_EXEC && type != ET_DYN) || !read_segments(elf, start, file_size))
        return;
    bool is_program = type == ET_EXEC;
    for (const Elf64_Phdr *segment = elf->segments; segment < elf->segments + elf->count;
         segment++) {
        if (segment->p_type == PT_INTERP)
            executable->interpreter = text_at(elf, arena, segment->p_offset);
        else if (segment->p_type == PT_DYNAMIC)
            is_program |= read_dynamic(elf, segment, arena, executable);
    }
    executable->can_be_preloaded = !is_program;
    executable->kind = executable->interpreter ? EXECUTABLE_DYNAMIC
                       : is_program            ? EXECUTABLE_STATIC
                                               : EXECUTABLE_LIBRARY;
}

static void read_script(char *line, struct arena *arena, struct executable *executable)
{
    line[strcspn(line, "\n")] = '\0';
    executable->kind = EXECUTABLE_SCRIPT;
    for (const char *word; (word = strsep(&line, " \t"));) {
        if (!*word || (executable->interpreter && (*word == '-' || strchr(word, '='))))
            continue;
        executable->interpreter = arena_text(arena, word);
        if (!text_ends_with(word, "/env"))
            return;
    }
}

struct executable executable_read(struct arena *arena, const char *path)
{
    struct executable executable = {path};
    struct elf elf = {open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat facts = {0};
    unsigned char start[256] = {0};
    if (stat(path, &facts) == 0)
        executable.privileged =
            ((facts.st_mode & S_ISUID) && facts.st_uid != getuid()) ||
            ((facts.st_mode & S_ISGID) && facts.st_gid != getgid()) ||
            (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0);
    if (elf.descriptor < 0)
        return executable;
    ssize_t got = S_ISREG(facts.st_mode) ? read(elf.descriptor, start, sizeof start - 1) : 0;
    if (got >= (ssize_t)sizeof(Elf32_Ehdr) && memcmp(start, ELFMAG, SELFMAG) == 0)
        read_elf(&elf, start, (uint64_t)facts.st_size, arena, &executable);
    else if (got > 2 && memcmp(start, "#!", 2) == 0)
        read_script((char *)start + 2, arena, &executable);
    close(elf.descriptor);
    return executable;
}

const char *executable_architecture(struct arena *arena, const struct executable *executable)
{
    static const struct {
        int machine;
        const char *name;
    } names[] = {{EM_X86_64, "x86-64"}, {EM_386, "x86"},     {EM_AARCH64, "AArch64"},
                 {EM_ARM, "ARM"},       {EM_PPC64, "POWER"}, {EM_RISCV, "RISC-V"},
                 {EM_S390, "s390"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].machine == executable->machine)
            return arena_format(arena, "%s%s", executable->bits == 32 ? "32-bit " : "",
                                names[i].name);
    return arena_format(arena, "%d-bit ELF machine %d", executable->bits, executable->machine);
}

bool executables_fit(const struct executable *one, const struct executable *other)
{
    return one->machine == other->machine && one->bits == other->bits;
}
