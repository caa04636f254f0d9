# The packages are made from the usual build, so these do not run again under the sanitizers.
.PHONY: test-packaging

run/packaging/%: tests/packaging/%.sh all
	$(call run_test,bash $<,$*)

test-packaging: $(patsubst tests/%.sh,run/%,$(wildcard tests/packaging/*.sh))
test: test-packaging
