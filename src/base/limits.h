/* The stated limits. Past one, npcwhy refuses with a message that names it. */
#ifndef BASE_LIMITS_H
#define BASE_LIMITS_H

enum {
    LIMIT_NODES = 10000,
    LIMIT_INPUTS = 10000,
    LIMIT_NESTING = 64,
    /* Operators from the top of an expression to its deepest leaf, through the values it names.
     * Every walk over an expression recurses, so this bounds the stack. */
    LIMIT_EXPRESSION_DEPTH = 4096,
    LIMIT_TARGETS = 100000,
    LIMIT_JSON_BYTES = 256 * 1024 * 1024,
    LIMIT_CELLS = 100000000,    /* of a map, and ticks of a simulation */
    LIMIT_SECONDS = 1000000000, /* a double still counts whole microseconds here */
};

#endif
