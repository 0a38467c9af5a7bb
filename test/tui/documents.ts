import { listReport } from '../../src/candidates/list.schema.ts';
import { surveyReport } from '../../src/survey/survey.schema.ts';
import { plan as planSchema } from '../../src/plan-file/plan.schema.ts';

// Documents as the library gives them, held to its schemas.

const DIGEST = `sha256:${'0'.repeat(64)}`;
const freshness = { offline: false, fetchedAt: null, ageSeconds: null, fromCache: 0 };

export const PENDING = {
  availability: 'unknown',
  cause: { code: 'pending', message: '' },
  wanted: null,
  latest: null,
  majorsBehind: null,
};

export function candidate(name, fields = {}) {
  const { wanted = '1.1.0', latest = '2.0.0' } = fields;
  const [range, newest] = [wanted, latest].map((version) => (version === '1.0.0' ? null : version));
  return {
    name,
    packageName: name,
    current: '1.0.0',
    currentSource: 'lock',
    wanted: '1.1.0',
    latest: '2.0.0',
    majorsBehind: 1,
    importingFiles: 2,
    callSites: 3,
    availability: 'known',
    cause: null,
    declarations: [{ workspace: '.', field: 'dependencies', range: '^1.0.0', catalog: null }],
    sharesName: false,
    use: 'imported',
    symbols: [{ name: 'Link', sites: 3 }],
    toolingSites: 0,
    tooling: [],
    flags: [],
    highestForNode: null,
    newestPatch: '1.0.0',
    newestMinor: wanted,
    upTo: { range, patch: null, minor: range, latest: newest },
    held: null,
    ...fields,
  };
}

export function listed(candidates, isWhole = true) {
  const project = { name: 'shop', manager: 'npm', roots: ['.'], workspaces: 1, dependencies: candidates.length };
  const report = {
    schemaVersion: 1,
    project,
    candidates,
    skipped: [],
    notices: [],
    warnings: [],
    settings: { keepOperator: null },
    complete: true,
    freshness,
  };
  return { type: 'listed', report: listReport.parse(report), scanned: isWhole, isWhole };
}

export function surveyGroup(name, word, fields = {}) {
  const { others = [], ...own } = fields;
  const names = [name, ...others];
  const selections = names.map((each) => `${each}@2.0.0`);
  return {
    id: name,
    root: '.',
    targets: names.map((each) => ({ name: each, from: '1.0.0', to: '2.0.0', workspaces: ['.'] })),
    selections,
    after: [],
    verdict: word,
    installs: true,
    reasons: [],
    held: false,
    breakingLines: word === 'breaks' ? 14 : 0,
    repairableLines: 0,
    leads: 0,
    files: word === 'breaks' ? 6 : 0,
    highestClear: word === 'clear' ? selections : [],
    ...own,
  };
}

export function surveyed(groups, waiting = []) {
  const report = {
    schemaVersion: 1,
    target: 'latest',
    groups,
    waiting,
    searching: [],
    unknown: [],
    warnings: [],
    advisories: { availability: 'known', dependencies: [], total: 0, unknown: [], freshness },
    freshness,
  };
  return { type: 'surveyed', report: surveyReport.parse(report), isWhole: waiting.length === 0 };
}

export function verdict(word, fields = {}) {
  return {
    name: 'routekit',
    from: '1.0.0',
    to: '2.0.0',
    verdict: word,
    installs: true,
    needs: [],
    reasons: [],
    ...fields,
  };
}

export function finding(id, fields = {}) {
  return {
    id,
    package: 'routekit',
    workspaces: ['.'],
    level: 'breaking',
    summary: `${id} is gone`,
    proof: 'The compiler, with both versions.',
    impacted: true,
    sites: [1, 4].map((line) => ({ file: 'src/app.ts', line, column: 16 })),
    symbol: id,
    declaration: null,
    note: null,
    ...fields,
  };
}

export const coverage = (fields = {}) => ({
  uses: 4,
  checked: 4,
  unchecked: [],
  skipped: [],
  missingNotes: [],
  ...fields,
});

export function blocker(fields = {}) {
  const chain = ['.', 'datepick@1.0.0'];
  return {
    code: 'peer-conflict',
    message: 'datepick needs routekit ^1.',
    package: 'routekit',
    chain,
    holder: 'datepick',
    remedy: [],
    fallback: null,
    ...fields,
  };
}

const moduleAt = (kind, path, findings = []) => ({
  kind,
  path,
  workspace: kind === 'file' ? '.' : null,
  changeType: 'modify_existing',
  existingRef: path,
  description: `What happens to ${path}.`,
  complexity: 'low',
  findings,
});

const UNCHECKED = {
  status: 'not checked',
  notChecked: ['routekit'],
  changedSources: [],
  findings: [],
  coverage: null,
  impactMap: null,
  impactMapConfirmed: false,
  checklist: [],
  marks: [],
};

export function plan(fields = {}) {
  const target = {
    name: 'routekit',
    packageName: 'routekit',
    from: '1.0.0',
    to: '2.0.0',
    workspaces: ['.'],
    transitive: false,
  };
  const diff = '@@ -1 +1 @@\n-"routekit": "^1.0.0"\n+"routekit": "2.0.0"\n';
  return planSchema.parse({
    schemaVersion: 1,
    status: fields.blockers ? 'blocked' : 'ready',
    fingerprint: DIGEST,
    root: '.',
    request: { selections: ['routekit@2.0.0'], keepOperator: false, trustProject: false },
    inputs: [],
    targets: [{ ...target, origin: 'selected', requestedBy: null, reason: 'selected', edits: [] }],
    blockers: [],
    warnings: [],
    unknown: [],
    files: fields.blockers
      ? []
      : [{ path: 'package.json', role: 'manifest', before: DIGEST, after: DIGEST, content: '', diff }],
    changes: [],
    graph: [],
    steps: [],
    executor: { planFormat: 1, manager: 'npm', major: 11 },
    shipment: { overTheAir: 'unknown', reason: 'No evidence.' },
    review: UNCHECKED,
    freshness,
    ...fields,
  });
}

export function checkedPlan(review = {}) {
  const impactMap = {
    triage: 'contained',
    modules: [
      moduleAt('workspace', '.'),
      moduleAt('file', 'package.json'),
      moduleAt('file', 'src/app.ts', ['Switch', 'useHistory']),
      moduleAt('package', 'routekit'),
    ],
    cascadingEffects: [],
    riskAreas: [
      { code: 'untested', severity: 'high', description: 'No test reaches src/app.ts.', mitigation: 'Add one.' },
    ],
    migrations: { breakingChanges: [], dataMigrations: [], schemaChanges: [], compatibilityNotes: [] },
  };
  const item = {
    id: 'item',
    package: 'routekit',
    version: '2.0.0',
    text: 'Human review required: Replace useHistory with useNavigate.',
    excerpt: 'Replace useHistory with useNavigate.',
    evidenceRef: DIGEST,
    evidenceRefs: [DIGEST],
    source: 'CHANGELOG.md',
    sites: [],
    selectedBy: 'default',
    reasonCode: null,
    requiresHumanReview: true,
  };
  const findings = [finding('Switch'), finding('useHistory')];
  return plan({
    review: {
      ...UNCHECKED,
      status: 'checked',
      notChecked: [],
      verdicts: [verdict('breaks')],
      findings,
      coverage: coverage(),
      impactMap,
      checklist: [item],
      ...review,
    },
  });
}
