# A workflow for GitHub Actions. Copy it to .github/workflows/, and put in your own build and the URL of regbudget.
# It marks each violation in the review, and sums up what the change did. To accept a trade, update kernels.json.
name: Register budgets
on: pull_request

permissions:
  contents: read
  security-events: write

jobs:
  kernels:
    runs-on: ubuntu-24.04
    container: rocm/dev-ubuntu-24.04
    env:
      REGBUDGET_WHEEL: URL_OF_YOUR_WHEEL_OF_REGBUDGET
    steps:
      - name: Install the tools
        run: |
          apt-get update && apt-get install -y cmake git python3-venv
          python3 -m venv /opt/regbudget && /opt/regbudget/bin/pip install "$REGBUDGET_WHEEL"
          echo /opt/regbudget/bin >> "$GITHUB_PATH"
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - name: Build both sides, with source lines
        run: |
          for side in . base; do
            cmake -S "$side" -B "$side/build" -DCMAKE_HIP_ARCHITECTURES=gfx942 -DCMAKE_BUILD_TYPE=RelWithDebInfo
            cmake --build "$side/build" --parallel
          done
      - name: Sum up the change
        run: regbudget diff base/build/libkernels.so build/libkernels.so --source --markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Check the rules
        run: >-
          regbudget check build/libkernels.so --min-waves 2 --no-loop-spills
          --baseline kernels.json --only-new --sarif regbudget.sarif
      - name: Mark the violations
        if: ${{ !cancelled() && hashFiles('regbudget.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: regbudget.sarif
