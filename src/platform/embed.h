/* Builds a text file into the program, so that it works wherever it is installed. */
#ifndef PLATFORM_EMBED_H
#define PLATFORM_EMBED_H

#if defined(__APPLE__)
/* There, C's names begin with an underscore. */
#define EMBED_BEGIN ".pushsection __TEXT,__const\n_"
#define EMBED_END ".popsection"
#elif defined(_WIN32)
#define EMBED_BEGIN ".section .rdata,\"dr\"\n"
#define EMBED_END ".text" /* its assembler keeps no stack of sections */
#else
#define EMBED_BEGIN ".pushsection .rodata\n"
#define EMBED_END ".popsection"
#endif

/* Defines the string `name`. The path is from the top of the project. The compiler does not list
 * the file as a dependency, so a makefile must. */
#define EMBED(name, path)                                                                          \
    __asm__(EMBED_BEGIN #name ": .incbin \"" path "\"\n.byte 0\n" EMBED_END);                      \
    extern const char(name)[] __attribute__((visibility("hidden")))

#endif
