{# Compiles or packages. Its label is `other`, and its activity `build`. #}
{% macro is_build() %}
    (
        {{ runs_any([
            'make', 'gmake', 'cmake', 'ninja', 'meson', 'configure', 'autoreconf', 'autogen.sh', 'gcc', 'g++', 'cc',
            'c++', 'clang', 'clang++', 'gfortran', 'nvcc', 'as', 'ld', 'rustc', 'javac', 'kotlinc', 'scalac', 'swiftc',
            'ghc', 'ocamlopt', 'coqc', 'cobc', 'protoc', 'grpc_tools.protoc', 'mvn', 'mvnw', 'gradle', 'gradlew', 'sbt',
            'ant', 'msbuild', 'xcodebuild', 'tsc', 'webpack', 'esbuild', 'rollup', 'tsup', 'pdflatex', 'latexmk',
            'sphinx-build', 'cython', 'cythonize', 'compileall', 'py_compile',
        ]) }}
        or is_module and program = 'build'
        or {{ runs_any({
            'go|cargo|dotnet|swift|zig|stack|cabal|dune|bazel': ['build'],
            'bun|vite|next|ng|uv|poetry|hatch|maturin|docker|podman|flutter|mkdocs': ['build'],
            'go': ['generate'],
            'cargo': ['b', 'doc', 'check'],
            'dotnet': ['publish'],
            'mix': ['compile'],
            'docker': ['compose|buildx build'],
            'setup.py': ['build*', 'sdist', 'bdist*'],
        }) }}
        or {{ runs_task('build|build:*|*:build|compile|bundle') }}
    )
{% endmacro %}
