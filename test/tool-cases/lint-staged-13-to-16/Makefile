staged:
	npx lint-staged --quiet \
		--shell
