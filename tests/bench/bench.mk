# `make bench` runs every section, and `make bench SECTIONS='robot map'` only those.
# `make bench SECTIONS=searches MODELS='fighter 300x4'` searches only those models.
# `make bench SECTIONS=exports HOSTS_WANTED='c node' GAMES='robot states'` times only those exports.
# `make bench-game GAME=robot` times one game's decisions, and keeps its files for a profiler.
.PHONY: bench bench-game

BENCH := $(BUILD)/tests/bench
BENCH_PLAY := $(BENCH)/contenders/play
BENCH_PLAYERS := $(patsubst %,$(BENCH)/contenders/%.o,library muparser \
	$(addsuffix _by_hand,robot utility states lists companion tree planner))
BENCH_PROGRAMS := $(BENCH_PLAY) $(BENCH)/stopwatch $(BENCH)/contenders/map_by_hand

$(BENCH_PLAY): $(BENCH_PLAYERS) $(LIBRARY_OBJECTS)
$(BENCH_PLAY): BENCH_LIBS := -lmuparser $(LIBRARY_LIBS)

$(BENCH_PROGRAMS): %: %.o
	$(BRIEFLY) $(CC) $(CFLAGS) $(LDFLAGS) $^ $(BENCH_LIBS) -o $@

$(BENCH)/node_modules/.package-lock.json: tests/bench/package.json | packages
	@mkdir -p $(BENCH)
	cp $< $(BENCH)
	npm install --prefix $(BENCH) --ignore-scripts --no-audit --no-fund >&2
	@touch $@

bench: $(BUILD)/npcwhy $(BENCH_PROGRAMS) $(BENCH)/node_modules/.package-lock.json
	@node tests/bench/bench.mjs $(BUILD) $(SECTIONS)

# .NET and Godot are large, so only a run that needs them installs them.
ifneq ($(and $(filter exports,$(or $(SECTIONS),exports)),$(filter dotnet godot,$(or $(HOSTS_WANTED),godot))),)
bench: hosts
endif

bench-game: $(BENCH_PLAY)
	@node tests/bench/one_game.mjs $(BUILD) $(or $(VECTORS),best) $(GAME)

-include $(BENCH_PROGRAMS:=.d) $(BENCH_PLAYERS:.o=.d)
