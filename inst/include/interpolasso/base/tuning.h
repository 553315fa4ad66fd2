// Constants that set only speed and memory. Changing one may choose another engine, or round
// differently, but every result still passes the same certificate. Those that can change what is
// accepted are in rounding.h.
#ifndef INTERPOLASSO_BASE_TUNING_H_
#define INTERPOLASSO_BASE_TUNING_H_

#include "interpolasso/base/index.h"

namespace interpolasso::tuning {

// ---- Linear algebra and designs ----

// Solutions in one product of predict(). More would multiply by many zeros, and fewer would read X
// more often. spectral_mean_squares() in R takes the same runs.
inline constexpr Index kPredictedTogether = 24;

// The room that an updated QR starts with. It then doubles, so copying costs little.
inline constexpr Index kFirstQrColumns = 64;

// Rows of a Cholesky factor that are found in one product: as many as a kernel takes at once.
inline constexpr Index kCholeskyRun = 8;
// Reflectors that are applied as one product, to a small matrix and to a large one. Longer runs
// multiply faster, but their triangle T costs their length squared.
inline constexpr Index kLargeForReflectors = 400;
inline constexpr Index kSmallAbsorbRun = 16, kLargeAbsorbRun = 32;
inline constexpr Index kSmallReflectorRun = 24, kLargeReflectorRun = 96;
// A product has too little to do on so few columns, so they are eliminated one at a time.
inline constexpr Index kUnblockedColumns = 4;
// Rank-one changes that wait to be made as one product. Each that waits slows the steps between.
inline constexpr Index kDelayedUpdates = 64;
// The multiply-adds that take as long as one term of the secular function does over all its steps.
inline constexpr double kSecularTermCost = 100;
// Entries of a stored matrix that are widened to doubles at a time, to stay in the second cache.
inline constexpr Index kExpandedEntries = 32768;

// Reading an entry from memory takes about as long as this many multiply-adds.
inline constexpr Index kReadCost = 8;
// From this many columns on, a cross product repays transposing its other factor.
inline constexpr Index kWideCross = 64;
// Under this density, products with a matrix as stored beat those with dense panels of it.
inline constexpr double kThinDensity = 0.05;
// A block of columns has about this many entries.
inline constexpr Index kColumnBlockEntries = 2'000'000;

// In a Gram matrix, a nonzero costs this many multiply-adds with each other column, and copying a
// column the second number for each row.
inline constexpr double kSparseGramCost = 25, kCopiedColumnCost = 30;

// ---- The active-set engine ----

// Pivots wait until there are this many, which makes their update a matrix product.
inline constexpr Index kQueueLength = 48;
// New columns join the tableau in blocks of about this many entries, within these widths.
inline constexpr Index kAdmittedEntries = 1 << 20, kFewestAdmitted = 8, kMostAdmitted = 72;
// Up to this many vectors multiply the tableau one at a time.
inline constexpr Index kMostSingleProducts = 3;
// Pivots between two checks for an interrupt.
inline constexpr Index kPivotsPerPoll = 16;
// A pass costs this many multiply-adds for each entry of the design, or of its rounded copy, and
// the other two numbers for each column and in all.
inline constexpr double kPassCost = 24, kRoundedPassCost = 6, kPassColumnCost = 200,
                        kPassOverhead = 1e6;
// A design is rounded if it has this many columns for each row, the second number in all, and no
// more entries than the third, which bounds the copy at 256 MB.
inline constexpr Index kRoundedWidth = 2, kFewestRounded = 300;
inline constexpr double kMostRoundedEntries = 1 << 27;
// A path of few solutions makes this many passes first. The copy is passed over while its error is
// above this share of the penalty.
inline constexpr int kPassesBeforeRounding = 2;
inline constexpr double kLargestBlur = 0.3;
// The ridge term's steps in a round cost a slot as much as this many more rows would.
inline constexpr double kLagRoundCost = 400;
// The pool of inactive slots balances their cost against that of a pass. It has kLeastPool slots,
// and these shares of the balance and of the active slots. The optimum of all three is flat.
inline constexpr double kLeastPool = 25, kPoolPerBalance = 0.175, kPoolPerActive = 0.11;
// A round ends when this share of the pool should have entered. A slot is kept until its rank is
// the second multiple of the pool.
inline constexpr double kEnteringShare = 0.8, kKeptPools = 1.5;
// A round that misses a column multiplies that share by the first number, down to the third, and
// any other by the second.
inline constexpr double kShareAfterMiss = 0.8, kShareAfterSuccess = 1.1, kLeastEnteringShare = 0.25;
// The share to which lambda may fall in a round: in general, once the active columns fill half the
// rank, and after rounds with hardly a pivot, each of which squares it.
inline constexpr double kRoundFall = 0.03, kCrowdedRoundFall = 0.4, kLongestRoundFall = 1e-4;
// A round with fewer pivots is idle. After the second number of those, predictions are ignored, and
// after the third they are no longer counted.
inline constexpr Index kBusyPivots = 3;
inline constexpr int kIdleRoundsToLeap = 3, kMostIdleRounds = 10;
// After this many rounds in a row have missed a column, the working set only grows.
inline constexpr int kMissesToKeepSlots = 3;
// A round of knots lowers lambda by at least this share.
inline constexpr double kLeastKnotRound = 1e-3;
// A snapshot is kept up to this many slots. It is updated for at most the second number of rows, or
// for the third number and a quarter of its slots: beyond that a new tableau is cheaper.
inline constexpr Index kMostSnapshotSlots = 4000, kMostChangedRows = 256, kFewChangedRows = 8;
// The tableau's ridge term is set for this multiple of the last lambda, but at most this many times
// below the current one: at first, once it has been renewed, and once it has proved too small.
inline constexpr double kRidgeAboveEnd = 2;
inline constexpr double kFirstRidgeLead = 60, kRenewedRidgeLead = 6, kShortRidgeLead = 2;
// A fresh ridge term needs about this many steps at each lambda. One that waits for the path's end
// is allowed the second number. After the third, the tableau is swept for that very lambda.
inline constexpr Index kFreshLagSteps = 4, kPatientLagSteps = 12, kMostLagSteps = 60;
// A term that is too small is given up once this many steps of a solve have led to pivots.
inline constexpr Index kMostOvershoots = 12;
// A solve takes about this many pivots that cancel, and one more for each so many active columns.
inline constexpr Index kFairPivots = 6, kActivePerFairPivot = 16;
// Waste is averaged over this many solves, and a new ridge term serves about the second number.
inline constexpr double kSolvesRemembered = 3, kSolvesPerRidge = 30;
// A shorter stride than this share of lambda gives no useful secant.
inline constexpr double kLeastSecant = 1e-3;
// A step costs kLagEntryCost for each entry of the tableau and kLagSlotCost for each slot. A pivot
// costs kPivotSlotCost for each slot, beside its share of the update.
inline constexpr double kLagEntryCost = 7, kLagSlotCost = 200, kPivotSlotCost = 250;
// A lambda on the way is solved to this tolerance.
inline constexpr double kPassingTol = 1e-4;

// A round goes on past its last solution if lambda can fall to this share of it.
inline constexpr double kWorthGoingOn = 0.9;

// ---- Coordinate descent ----

// A batch spans at most this ratio of lambdas, which holds 16 of any default grid. A wider gap is
// crossed in rough steps, each of which takes at least one over the second number of what is left.
inline constexpr double kWidestBatch = 4.5, kMostPassingSteps = 8;
// The secant that predicts a batch is extended by at most this many times its length.
inline constexpr double kLongestReach = 10;
// A column joins the working set at these shares of its threshold: by a predicted correlation, and
// by a computed one.
inline constexpr double kPredictedNear = 0.9, kCheckedNear = 0.95;
// A column of a Gram matrix is costly to form. So it joins only by a prediction that is well beyond
// its threshold, and stays down to the second share.
inline constexpr double kGramPredictedNear = 1.1, kGramKeptNear = 0.9;
// A working set can double at once, and grow by this many columns more.
inline constexpr Index kLeastRoom = 200;
// The kkt at which a working set is first checked. After a check has found a column outside it with
// the second kkt, others are likely to follow.
inline constexpr double kRoughTol = 1e-2, kLargeMiss = 0.2;
// That check takes this many lanes, if the set has under the second share of the columns.
inline constexpr Index kSampledLanes = 4;
inline constexpr double kSampledShare = 0.5;
// Cycles aim at the first share of tol, and after failed certificates at no less than the second.
inline constexpr double kFirstAimShare = 0.7, kLeastAimShare = 1e-3;
// After this many of those, rounding is what stands in the way.
inline constexpr int kMostFailedChecks = 12;
// A stage ends where its violations are this share of the distance moved, which is about all that
// single precision resolves, or after the second number of steps without progress.
inline constexpr float kStageDepth = 1e-6F;
inline constexpr Index kStalledSteps = 25;
// A lane stops extrapolating at this share of the violation that ends its stage.
inline constexpr float kSettledShare = 0.1F;
// An image is absorbed once the violations have fallen to this share. Its rounding errors would
// spoil the search in a plane at about the square of that.
inline constexpr float kImagedFall = 0.03F;
// Independent columns have no eigenvalue beyond the first number in their matrix of correlations,
// less its diagonal. Where there is one, moves are shortened by the second.
inline constexpr double kIndependentEigenvalue = 3.5;
inline constexpr float kCoupledDamping = 2.5F;
// A stage that ends within this many steps would not repay the search for that eigenvalue.
inline constexpr Index kQuickSteps = 6;
// Below this density, cycles over the nonzeros beat those over dense columns.
inline constexpr double kSparseDensity = 0.3;
// A step on a Gram matrix is the cheaper up to this many columns for each row.
inline constexpr double kGramColumnsPerRow = 4;
// Its square may have this many entries for each of X, so that its triangle of floats takes 3/8 of
// the memory of X. The second number of entries is always allowed.
inline constexpr double kGramEntriesPerEntry = 1.5, kSmallGramEntries = 2e6;
// With a ridge term, the working set is scaled afresh once lambda has fallen to this share.
inline constexpr double kRescaledFall = 1e-4;
// What a step costs for each nonzero, for each entry of a slab that it reads, and for each line of
// its vectors, in multiply-adds of a dense matrix product.
inline constexpr double kNonzeroCost = 120, kSlabEntryCost = 8, kLineCost = 400;
// Every batch may take this many steps before the engine gives up, and a stage counts as the second
// number of them.
inline constexpr double kLeastSteps = 300, kStepsPerStage = 6;

// ---- Newton's method on the dual ----

// The dual takes over at this many active columns for each row, or at the second number if the path
// should reach the first. The forecast is renewed whenever lambda has fallen by the third factor,
// and takes the fourth share of the latest growth to go on.
inline constexpr double kDualSupport = 1.5, kEarlyDualSupport = 0.7;
inline constexpr double kForecastStretch = 1.25, kLastingGrowth = 0.55;
// Its inverse is for a lambda up to this many times below the current one. It is renewed once
// lambda is as far below that, and a solve takes more steps than the second number.
inline constexpr double kDualLead = 3;
inline constexpr Index kSlowDualSteps = 30;
// Lambda falls by at most these factors in a step and in a batch.
inline constexpr double kWidestDualStep = 1.15, kWidestDualBatch = 1.45;
// Pieces are checked whenever the error has fallen to this share.
inline constexpr double kRoughDualShare = 0.05;
// A column is watched if this multiple of its predicted move would take it to another piece, give
// or take the second multiple of a typical move.
inline constexpr double kWatchedLead = 1.5, kWatchedSpread = 1;

// ---- Lanczos's method ----

// The Gram matrix is formed after one product through the design for each of this many of its rows.
inline constexpr double kSidePerDirectProduct = 150;
// The Krylov space has room for this many vectors at first. It may have as many entries as the
// design, and the second number more.
inline constexpr Index kFirstKrylovVectors = 32;
inline constexpr double kSpareKrylovEntries = 1e7;

// ---- The driver ----

// A batch of solutions is certified in one pass. It holds about this many residuals and
// correlations. With one more vector, its bounds fill whole tiles of the kernels.
inline constexpr Index kBatchEntries = 4'000'000, kSmallestBatch = 7, kLargestBatch = 47;
// Cross products pay for a design with this many rows for each column, and this many more.
inline constexpr Index kTallRatio = 4, kTallSpare = 200;
// A dense Gram matrix costs as much as certifying one solution for each of this many columns, and
// its confirmation on the rows as much as this many solutions.
inline constexpr Index kColumnsPerSolution = 8, kConfirmationCost = 8;
// A sparse design is condensed if its Gram matrix has at most this many entries for each nonzero,
// where a row counts as the second number of nonzeros.
inline constexpr double kGramEntriesPerNonzero = 12, kNonzerosPerRow = 4;
// Residuals share a pass over X only where it has this many columns for each.
inline constexpr Index kColumnsPerResidual = 3;
// The largest factorisation, in multiply-adds, that is made just to be sure of a rank. It is dense,
// so it soon dwarfs the work on a sparse design.
inline constexpr double kAffordableDense = 3e11, kAffordableSparse = 1e10;
// Past this many entries, the row space is slower than the orthogonal tableau.
inline constexpr double kLargestRowSpace = 2e7;
// With fewer rows or columns, the row space finds an elastic net's endpoint sooner than
// multipliers.
inline constexpr Index kLeastSideForMultipliers = 400;
// Multipliers start at this share of the largest lambda. Where a step leaves more than the second
// share of the gap, lambda falls by the third.
inline constexpr double kFirstMultiplierLambda = 1e-2, kSlowGap = 0.2, kMultiplierFall = 0.25;
// A start from lambda = 0 backs up to this share of the largest lambda.
inline constexpr double kBackedUpLambda = 1e-3;

// Coordinate descent ties with the exact engine where the support's square is this many times the
// digits wanted and a column's entries, dense or sparse. A column costs the third number of entries
// more.
inline constexpr double kDenseTie = 3000, kSparseTie = 1200, kColumnOverhead = 25;
// On cross products they tie at this support.
inline constexpr double kGramTie = 1000;
// The exact engine's dense columns may have this many entries, and the second number more for each
// nonzero of a sparse design.
inline constexpr double kFreeDenseEntries = 4e6, kDenseEntriesPerNonzero = 4;

// The largest Gram matrix of a sparse design has this many columns, and takes 288 MB.
inline constexpr Index kMostGramColumns = 6000;

// Where the dual does not apply, coordinate descent takes over from an elastic net with this many
// active columns for each row, and the second number more.
inline constexpr double kCoordinateSupport = 2.5, kSmallSupport = 100;

// Ridge with limits and more columns than this does not begin on the exact engine.
inline constexpr Index kFewColumns = 300;
// Lanczos's method takes a sparse design whose columns' penalties lie within this factor.
inline constexpr double kLanczosSpread = 100;

// Rows of this many nonzeros repay their cross products for one solution, and each further solution
// repays two more.
inline constexpr Index kFreeRowLength = 12;

// Most columns enter a tall path whose lambda falls to this share. That is trusted up to this many.
inline constexpr double kDeepPath = 3e-3;
inline constexpr Index kMostDeepColumns = 2000;

// ---- Losses ----

// Beyond k, Huber's loss has no curvature, and a parabola that bounds it has k / |r|. Newton's
// method takes this share of that, since rows cross k along a step. With much less, steps
// overshoot where few rows are within k.
inline constexpr double kHuberFloor = 0.25;

// ---- Newton's method ----

// A batch has at most this many lanes. Their predictors and residuals may take the second number of
// doubles, or the third share of X.
inline constexpr Index kLanes = 16;
inline constexpr double kSmallLanes = 1 << 21, kLaneShare = 0.18;
// A batch goes down log(lambda) by a reach that starts at the first number, and changes by the
// second factor within the last two. It grows after a batch of few iterations.
inline constexpr double kFirstBatchReach = 0.8, kBatchReachGrowth = 1.5, kShortestBatchReach = 0.2,
                        kLongestBatchReach = 8;
inline constexpr Index kEasyIterations = 9;
// Over a batch, the blocks that enter or leave should be no more than this share of the rows to
// spare. That never makes it shorter than the second number of lanes.
inline constexpr double kTurnoverShare = 0.3;
inline constexpr Index kFewestLanes = 8;
// Products are fastest with a multiple of this many.
inline constexpr Index kLaneUnit = 4;
// A solution that only bridges a gap has this tol. Below the second share of the first lambda, the
// path leaps to 0.
inline constexpr double kWaypointTol = 1e-2, kLeastWaypoint = 1e-6;
// Coefficients are extrapolated in this power of lambda, from the last lane and the one so many
// before it, and by no more than the third multiple of their difference.
inline constexpr double kPathPower = 0.3;
inline constexpr Index kLanesBack = 6;
inline constexpr double kLongestExtrapolation = 10;
// A block joins the working set where its pull is expected to reach this share of its threshold. So
// many may join at once, or this share of those held.
inline constexpr double kLikelyPull = 0.9;
inline constexpr Index kFewestJoining = 40;
inline constexpr double kJoiningShare = 0.25;
// A batch has up to this many scouts, the second number of lanes apart or more. They are solved to
// the first tol below, and keep the blocks that are within the second share of moving.
inline constexpr Index kScouts = 4, kLeastScoutGap = 3;
inline constexpr double kScoutTol = 1e-2, kScoutMargin = 0.01;
// The pass comes once violations are under the first share of lambda. It admits what is within the
// second share of entering, and reads the third number of coordinates at a time.
inline constexpr double kRoughViolation = 0.05, kCheckMargin = 0.02;
inline constexpr Index kScreenedTogether = 2048;

// After this many renewals of the metric, a lane goes on alone with exact steps. Each has at most
// so many rounds, and halvings of a move.
inline constexpr Index kRenewalsBeforeExact = 8;
inline constexpr int kMostExactRounds = 20, kMostExactHalvings = 30;
// Their damping starts at this share of the null fit's curvature. It falls by the second factor
// after a step of which the third share was taken.
inline constexpr double kFirstDamping = 1e-6, kDampingFall = 10, kWholeStep = 0.9;
// They heed the edges of a loss's domain that are within this multiple of the largest eta.
inline constexpr double kEdgeReach = 100;

// How many secants a lane keeps.
inline constexpr Index kSecants = 5;
// A step changes the metric's scale by at most this factor, or with secants by this power of it.
inline constexpr double kLargestRescaling = 4, kRescalingPower = 0.5;
// A step that fails is cut to a share between these. One with secants is given up after so many
// cuts.
inline constexpr double kShortestBackup = 0.1, kLongestBackup = 0.7;
inline constexpr Index kMostCorrectedBackups = 2;
// Failed steps after which rounding is suspected, and iterations between tests for separation.
inline constexpr Index kRejectionsBeforeLevel = 2, kSeparationInterval = 4;
// A secant is forgotten once slots at rest make up this share of its curvature.
inline constexpr double kStrayShare = 0.3;
// A pivoted step first releases up to this many slots at once. It is bold until the second number
// of releases have stopped as many others, and takes at most the third number of rounds for each
// slot.
inline constexpr Index kFirstReleased = 10, kBoldRounds = 1, kPivotingRounds = 4;
// A step on blocks reduces its violation to this share, in at most so many rounds and halvings. A
// Cholesky factor costs one cycle for so many slots.
inline constexpr double kBlockStepAccuracy = 0.05, kSlotsPerFactorCycle = 40;
// On a quadratic loss it goes down to this share.
inline constexpr double kExactBlockAccuracy = 1e-4;
// Between Newton's steps, one block may enter and one more for so many that move, if its excess is
// the second share of theirs.
inline constexpr Index kMovingPerEntering = 16;
inline constexpr double kUnsettledShare = 1;
inline constexpr int kMostBlockRounds = 50, kMostBlockHalvings = 20;

// An envelope's shifts become variables once the slots are the first share of the rows that are not
// shifted, and the second of all. Their matrix has at most the third number of entries.
inline constexpr double kCrowdedShare = 0.6, kLeastSlotsPerShift = 0.1, kLargestEnvelope = 1 << 25;

// Costs in multiply-adds of a dense product: of one with a nonzero, of a slot's share in a lane's
// iteration, of a row's loss, of copying and weighing an entry, and of a matrix entry in a step.
inline constexpr double kSparseProductCost = 6, kSlotCost = 600, kLossCost = 100,
                        kWeighingCost = 30;
// Of a product of two nonzeros in one row, and of a visit to a row in such products. They are found
// for the last number of slots at a time.
inline constexpr double kSharedRowCost = 20, kRowVisitCost = 12;
inline constexpr Index kSparsePanel = 240;
inline constexpr double kTableauStepCost = 2.5, kBlockStepCost = 15;
// A product with fewer lanes takes as long as one with this many.
inline constexpr double kNarrowestProduct = 6;
// The iterations of a batch: with a fresh matrix, more for each batch of its age, with a typical
// one, and at first guess with a diagonal. The last grow by this factor from one batch to the next.
inline constexpr double kFreshIterations = 7, kIterationsPerAge = 2.5;
inline constexpr double kMatrixIterations = 10, kDiagonalIterations = 25, kIterationGrowth = 1.3;
// The most slots for each row that such a guess assumes.
inline constexpr double kMostFullness = 0.7;
// A matrix is renewed between batches once its extra iterations have cost this share of a new one.
inline constexpr double kDebtShare = 1.2;
// Within a batch, it is renewed after these iterations and the cost of a new one: the first time,
// and later. A diagonal waits for the third number.
inline constexpr double kMatrixPatience = 16, kLaterPatience = 4, kDiagonalPatience = 200;
// A matrix may have this many entries, or this share of X's. After so many diagonal iterations it
// may have the last number.
inline constexpr double kSmallMetric = 1 << 22, kMetricShare = 0.5;
inline constexpr double kHopelessIterations = 200, kLargestMetric = 1 << 26;
// A tableau, with the columns that lanes exchange, takes this share of a full matrix.
inline constexpr double kTableauFill = 0.65;

// ---- Newton's steps in single precision ----

// Anderson's method blends this many outputs, or the second number of the cheaper sweeps. It goes
// back where a residual's square has grown by the third factor.
inline constexpr Index kBlendedPoints = 12, kBlendedSweeps = 6;
inline constexpr double kBlendSetback = 2;
// A step aims at the first share of what the certificate allows, but cuts its residual at least to
// the second share.
inline constexpr double kFinalShare = 0.3, kShallowestStep = 0.02;
// It has stalled if so many iterations do not cut its residual to this share.
inline constexpr Index kStalledIterations = 25;
inline constexpr double kLeastProgress = 0.7;
// The splitting cuts its residual to these shares: with a curvature that lanes share, from a guess
// with an exact one, and otherwise.
inline constexpr double kSharedStepDepth = 0.05, kGuessDepth = 0.02, kFloatDepth = 3e-5;
// It takes this share of Peaceman and Rachford's step.
inline constexpr double kSplittingRelaxation = 0.9;
// The search for rho goes up to this multiple of a typical eigenvalue, and ends within the second
// factor. It counts on the third share of the coefficients at rest to enter.
inline constexpr double kLargestShift = 4, kShiftPrecision = 1.1, kWakingShare = 0.1;
// Blocks near their kink are stiffer than that search assumes, which this factor makes up for.
inline constexpr double kShiftBias = 1.7;
// A rho that is off by this factor is replaced, at most so often in a row.
inline constexpr double kShiftMismatch = 1.6;
inline constexpr int kMostShiftRounds = 2;
// Beyond this many columns for each row, the resolvent works on rows. It holds the second number of
// square matrices at once.
inline constexpr double kResolventColumnsPerRow = 1.6, kResolventCopies = 2.25;
// With this many rows for each column, an exact step is refined on the Gram matrix, at most so
// often.
inline constexpr double kRefiningRows = 3;
inline constexpr int kMostRefinedSteps = 4;
// With its own curvature, a step cuts its residual to a share between the first two. It is thought
// to leave an error of the third multiple of its reach's square.
inline constexpr double kDeepNewtonDepth = 1e-4, kRoughNewtonDepth = 0.1, kNewtonError = 0.5;
// After so many such steps in a row, secants are taken up again.
inline constexpr Index kMostNewtonSteps = 9;
// The splitting gives each lane its own curvature up to this many rows for each column. Their
// proximal step has the second stiffness, and each has at least the third share of the mean weight.
inline constexpr double kOwnCurvatureRows = 8, kRowStiffness = 2.5, kLeastSharedWeight = 0.02;
// A row of coupled predictors has little curvature in most directions, so its shared weight is this
// share of its mean diagonal.
inline constexpr double kCoupledWeight = 0.55;
// A lane's weights are renewed once its predictor has moved this far.
inline constexpr double kReweighingMove = 3e-3;
// Costs as for Newton's method: of a nonzero in a sweep, of a line in Anderson's method, and of a
// step's Cholesky factors for each cube of the slots.
inline constexpr double kSweptNonzeroCost = 40, kBlendedLineCost = 50, kBlockFactorCost = 0.1;
// An inner iteration costs at least this.
inline constexpr double kInnerCost = 5e4;
// The iterations of a batch: on a quadratic, with a curvature that is not the lanes' own, and inner
// ones on orthogonal columns. So many inner ones count as one in the diagonal metric.
inline constexpr double kQuadraticIterations = 3, kSharedIterations = 14, kInnerIterations = 15,
                        kInnerPerDiagonal = 4;
// Predictors whose coupling it leaves out need this many times more.
inline constexpr double kCoupledIterations = 2.5;
// The kind of metric is chosen again once the working set has grown by this factor.
inline constexpr double kReconsideredGrowth = 1.5;
// Such a metric is renewed after this many iterations, and gives way after so many renewals.
inline constexpr double kInnerPatience = 40;
inline constexpr Index kMostInnerRenewals = 3;

// ---- The row space ----

// A fresh inverse costs about as much as one exchange for each row, so it waits for that many and
// these.
inline constexpr Index kExchangesBeforeRenewal = 50;

// ---- Cross-validation ----

// Solutions that score many rows at once: one panel's worth, or as many as fit in this share of X's
// memory.
inline constexpr Index kShortestFoldRun = 8;
inline constexpr double kFoldRunShare = 1.0 / 16;

// Summaries pay where each fold has this many rows for each column, and some to spare, so that
// merging costs less than the pass. They also need enough solutions to repay the pass.
inline constexpr Index kSummaryRowsPerColumn = 4, kSummarySpareRows = 50;
inline constexpr Index kSummaryColumnsPerSolution = 8;

// A block of a fold's rows has this many entries, to stay in the cache, but enough rows for a fast
// product. It is gathered from a stretch of X that is short enough to stay there too.
inline constexpr Index kFoldBlockEntries = 1 << 16, kFewestBlockRows = 1000;
inline constexpr Index kLongestRowSpan = 1 << 16;

}  // namespace interpolasso::tuning

#endif  // INTERPOLASSO_BASE_TUNING_H_
