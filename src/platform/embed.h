/* Builds a text file into the program, so that it works wherever it is installed. */
#ifndef PLATFORM_EMBED_H
#define PLATFORM_EMBED_H

#ifdef __APPLE__
#define EMBED_SECTION "__TEXT,__const\n_" /* where C's names begin with an underscore */
#else
#define EMBED_SECTION ".rodata\n"
#endif

/* Defines the string `name`. The path is from the top of the project. The compiler does not list
 * the file as a dependency, so a makefile must. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection " EMBED_SECTION #name ": .incbin \"" path "\"\n.byte 0\n.popsection");   \
    extern const char(name)[] __attribute__((visibility("hidden")))

#endif
