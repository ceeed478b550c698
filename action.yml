# The repository has this file twice: at its root, for the Marketplace, and in tools/action.
name: netdryrun
description: Boots a containerlab topology with real routing software, and fails unless its checks pass.
branding: {icon: check-circle, color: green}

inputs:
  path:
    description: Check files or folders, one to a line. With `base` or `before`, the lab after the change.
    default: .
  runtime:
    description: auto, netns or containerlab.
    default: auto
  clock:
    description: auto, lab or real. The lab clock skips idle time, and needs the netns runtime.
    default: auto
  images:
    description: >-
      auto, own or host. Under netns, the labs' images are pulled and cached unless this is host. One that cannot be
      pulled is an error with own; with auto, the runner's own software stands in.
    default: auto
  parallel:
    description: How many labs run at once.
  shard:
    description: Run only part K/N of the labs.
  settle:
    description: Seconds to wait after the lab has converged.
  hold:
    description: Seconds for which post-convergence checks must hold.
  soak:
    description: Seconds for which the lab is watched on at the end.
  allow-boot-errors:
    description: Only warn of rejected config lines and failed exec lines.
    default: "false"
  base:
    description: Compare with the lab at this git revision, which the checkout must have.
  before:
    description: Compare with this lab.
  deep:
    description: For a comparison, also fail each link and router, and offer new routes from each eBGP neighbor.
    default: "false"
  intent:
    description: For a comparison, the file that declares what should change.
  exclude:
    description: For a comparison, nodes or address families to leave out, separated by commas.
  mutate:
    description: Test the checks instead, by making one mistake at a time in the lab at `path`.
    default: "false"
  json:
    description: Where to write the JSON report.
    default: netdryrun-report.json
  junit:
    description: Where to write JUnit XML. Not for `mutate`.
  markdown:
    description: Where to write Markdown.
  html:
    description: Where to write the web page. Not for `mutate`.
  report-dir:
    description: Where to write a report on each lab, and a summary. Only for a plain run.
  upload-artifact:
    description: Upload the reports. Not on GitHub Enterprise Server.
    default: "true"
  artifact-name:
    description: What to call them. Each job of a matrix needs its own.
    default: netdryrun-reports

outputs:
  status:
    description: passed, failed, error or inconclusive.
    value: ${{ steps.run.outputs.status }}
  verdict:
    description: The status as a sentence.
    value: ${{ steps.run.outputs.verdict }}
  passed:
    description: How many checks passed. With `mutate`, how many mistakes were caught.
    value: ${{ steps.run.outputs.passed }}
  failed:
    description: How many did not. With `mutate`, how many survived.
    value: ${{ steps.run.outputs.failed }}
  inconclusive-reason:
    description: Why the run says nothing about the change, if so.
    value: ${{ steps.run.outputs.inconclusive-reason }}
  reports:
    description: The reports that were written, one path to a line.
    value: ${{ steps.run.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Set netdryrun up
      shell: bash
      run: '"$GITHUB_ACTION_PATH/tools/action/set-up"'

    # A self-hosted runner keeps its own.
    - name: Cache the images
      if: ${{ inputs.images != 'host' && inputs.runtime != 'containerlab' && runner.environment == 'github-hosted' }}
      uses: actions/cache@v4
      with:
        path: ${{ env.XDG_CACHE_HOME || '~/.cache' }}/netdryrun/images
        key: netdryrun-images-${{ runner.arch }}-${{ hashFiles('**/*.clab.yml', '**/*.clab.yaml') }}
        restore-keys: netdryrun-images-${{ runner.arch }}-

    # Also after a set-up that failed, so that earlier reports go and the outputs say `error`.
    - name: Run netdryrun
      id: run
      if: ${{ !cancelled() }}
      shell: bash
      run: 'exec "$GITHUB_ACTION_PATH/tools/action/run"'
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_RUNTIME: ${{ inputs.runtime }}
        INPUT_CLOCK: ${{ inputs.clock }}
        INPUT_IMAGES: ${{ inputs.images }}
        INPUT_PARALLEL: ${{ inputs.parallel }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_SOAK: ${{ inputs.soak }}
        INPUT_SETTLE: ${{ inputs.settle }}
        INPUT_HOLD: ${{ inputs.hold }}
        INPUT_ALLOW_BOOT_ERRORS: ${{ inputs.allow-boot-errors }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_BEFORE: ${{ inputs.before }}
        INPUT_DEEP: ${{ inputs.deep }}
        INPUT_INTENT: ${{ inputs.intent }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_MUTATE: ${{ inputs.mutate }}
        INPUT_JSON: ${{ inputs.json }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_MARKDOWN: ${{ inputs.markdown }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_REPORT_DIR: ${{ inputs.report-dir }}

    # Enterprise Server has only v3, and github.com fails a job that so much as names v3.
    - name: Upload the reports
      if: >-
        ${{ always() && inputs.upload-artifact == 'true' && steps.run.outputs.reports != '' &&
        (github.server_url == 'https://github.com' || endsWith(github.server_url, '.ghe.com')) }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.run.outputs.reports }}
