{-# LANGUAGE OverloadedStrings #-}

-- | Expressions and bindings.
module Expression (definition) where

import Control.Monad (zipWithM)
import Control.Monad.Trans.Reader (asks, local)
import Data.Maybe (fromMaybe)

import Atom
import Api
import Lexical
import Operation
import Origin
import Render
import Rep

-- | The results that an expression's context expects, if its type determines them.
type ExpectedReps = Maybe [Rep]

-- | A binding of a @let@ or of the top level.
definition :: Bool -> Id -> Text -> Rhs -> Render Text
definition isLocal var name rhs = case splitRhs rhs of
  Left (con, arguments) -> ((name <> " = ") <>) <$> construct con arguments
  Right (update, parameters, body) ->
    let prefix = case update of
          SingleEntry | isLocal && null parameters -> "once "
          _ -> ""
        expected = resultReps (signature (idType var) (length parameters))
    in do
      outer <- asks outermost
      known <- asks definitions
      let origin = if isLocal then localOrigin known outer var body else outer
      ((originPrefix origin <> prefix) <>) <$> function expected name parameters body

originPrefix :: Maybe Origin -> Text
originPrefix = maybe "" (text . originText)

function :: ExpectedReps -> Text -> [Id] -> Expr -> Render Text
function expected name parameters body = bind parameters $ \names -> do
  binders <- zipWithM binder parameters names
  code <- expression expected body
  pure (spaced (name : binders ++ ["=", code]))

construct :: DataCon -> [StgArg] -> Render Text
construct con arguments = fmap spaced ((:) <$> constructorName con <*> atomsAs (fieldReps con) arguments)

expression :: ExpectedReps -> Expr -> Render Text
expression expected expr = case expr of
  StgApp callee arguments -> application expected callee arguments
  StgLit literal -> spaced <$> atomsAs (fromMaybe [] expected) [StgLitArg literal]
  ConApp con arguments
    | isUnboxedTuple con -> tuple <$> atomsAs (fromMaybe [] expected) arguments
    | otherwise -> construct con arguments
  StgOpApp op arguments result
    | isCapture op -> (<>) <$> asks (originPrefix . captureOrigin) <*> operation op arguments result
    | otherwise -> operation op arguments result
  StgLetNoEscape _ binding body -> joinPoints expected (pairsOf binding) body
  StgTick tick body ->
    let origin = uncurry Origin <$> sourceNote tick
        note scope = if notesCapture tick then scope {captureOrigin = origin} else scope
    in (originPrefix origin <>) <$> local note (expression expected body)
  StgCase scrutinee var _ alts
    | Nothing <- soleAlternative (alternatives alts) -> choice expected scrutinee var (alternatives alts)
  _ -> ("do " <>) <$> block (statements expected expr)

application :: ExpectedReps -> Id -> [StgArg] -> Render Text
application expected callee arguments = do
  jump <- asks ((`lookupVarEnv` callee) . joinParameters)
  let Signature parameters results = signature (idType callee) (length arguments)
      call reps = fmap spaced ((:) <$> calledVariable callee <*> atomsAs reps arguments)
  case (jump, expected, results) of
    (Just reps, _, _) -> call reps
    -- unsafeCoerce# between an unlifted object and its address.
    (_, Just [Addr], Just [Evaluated]) -> (\code -> "do { !x <- " <> code <> "; anyToAddr# x }") <$> call parameters
    (_, Just [Evaluated], Just [Addr]) -> (\code -> "addrToAny# (" <> code <> ")") <$> call parameters
    -- GHC has dropped the empty case around a call that does not return.
    (_, Just want, Just have) | length want /= length have || not (and (zipWith compatible want have)) ->
      (\code -> "case " <> code <> " of {}") <$> call parameters
    _ | isAbsentCall callee && length arguments == 1 -> rubbish
      | not (null arguments) -> call parameters
      | results == Just [] -> pure (tuple [])
      | otherwise -> spaced <$> atomsAs (fromMaybe [] expected) [StgVarArg callee]

joinPoints :: ExpectedReps -> [(Id, Rhs)] -> Expr -> Render Text
joinPoints expected pairs body = bind (map fst pairs) $ \names -> local withJoins $ do
  points <- block (zipWithM point (map text names) (map snd pairs))
  rest <- expression expected body
  pure ("join " <> points <> " in " <> rest)
  where
    withJoins scope = scope
      {joinParameters = extendVarEnvList (joinParameters scope) [(var, repsIn rhs) | (var, rhs) <- pairs]}
    repsIn = either (const []) (\(_, parameters, _) -> map (repOf . idType) parameters) . splitRhs
    point name rhs = case splitRhs rhs of
      Left (con, arguments) -> ((name <> " = ") <>) <$> construct con arguments
      Right (_, parameters, code) -> function expected name parameters code

-- | The only alternative of a case that does not branch.
soleAlternative :: [Alt] -> Maybe Alt
soleAlternative [Alt (LitAlt _) _ body] = Just (Alt DEFAULT [] body)
soleAlternative [alt] = Just alt
soleAlternative _ = Nothing

statements :: ExpectedReps -> Expr -> Render [Text]
statements expected expr = case expr of
  StgLet _ binding body -> bind (map fst (pairsOf binding)) $ \names ->
    (:) <$> allocation binding (map text names) <*> statements expected body
  StgCase scrutinee var _ alts | Just (Alt con fields body) <- soleAlternative (alternatives alts) ->
    sequenced scrutinee var con fields (statements expected body)
  _ -> pure <$> expression expected expr

allocation :: Binding -> [Text] -> Render Text
allocation (StgNonRec var rhs) [name]
  -- The strict fields are already evaluated, but may not be known to be. Evaluating them here is
  -- cheaper than allocating the constructor as a thunk.
  | Left (con, _) <- splitRhs rhs, Evaluated `elem` fieldReps con =
      ("let !" <>) <$> definition True var name rhs
  | otherwise = ("let " <>) <$> definition True var name rhs
allocation binding names =
  ("let " <>) <$> block (zipWithM (\(var, rhs) name -> definition True var name rhs) (pairsOf binding) names)

-- | The statements that evaluate a scrutinee and bind its components, before the continuation.
sequenced :: Expr -> Id -> AltCon -> [Id] -> Render [Text] -> Render [Text]
sequenced scrutinee var con fields rest = do
  code <- expression (Just (repsOf (idType var))) scrutinee
  used <- isUsed var
  let from value pattern' = pattern' <> " <- " <> value
      unpack value = matching con fields $ \pattern' -> (from value pattern' :) <$> rest
      named action = bind [var] $ \names -> do
        let name = concat names
        result <- if isPointer (repOf (idType var)) then pure ("!" <> text name) else binder var name
        (from code result :) <$> action (text name)
  case con of
    DataAlt constructor
      | isUnboxedTuple constructor || not used -> unpack code
      | otherwise -> named unpack
    _ | used && repOf (idType var) /= Void -> named (const rest)
      -- A bare statement must not discard an action, but Haskell may `seq` one.
      | any isPointer (repsOf (idType var)) -> (from code "_" :) <$> rest
      | otherwise -> (code :) <$> rest

-- | Gives an action the text of a pattern, with its variables in scope.
matching :: AltCon -> [Id] -> (Text -> Render a) -> Render a
matching con fields action = bind fields $ \names -> action =<< case con of
  DataAlt constructor
    | isUnboxedTuple constructor -> tuple <$> zipWithM binder fields names
    | otherwise -> fmap spaced ((:) <$> constructorName constructor <*> zipWithM field fields names)
  LitAlt LitNullAddr -> pure "0#"
  LitAlt literal -> atom (StgLitArg literal)
  DEFAULT -> pure "_"
  where field var name = (\used -> if used then text name else "_") <$> isUsed var

choice :: ExpectedReps -> Expr -> Id -> [Alt] -> Render Text
choice expected scrutinee var alts = isUsed var >>= \used -> case scrutinee of
  StgOpApp op [tag] _ | primopName op == Just "tagToEnum#", not used -> do
    code <- atom tag
    cases code [Alt (byTag con) [] body | Alt con _ body <- alts]
  _ | rep == Addr -> withAddress $ \name -> cases ("addr2Int# " <> name) alts
    | used -> do
        code <- expression (Just [rep]) scrutinee
        bind [var] $ \names -> do
          name <- if isPointer rep then pure (text (concat names)) else binder var (concat names)
          cases (code <> " as " <> name) alts
    | otherwise -> expression (Just (repsOf (idType var))) scrutinee >>= (`cases` alts)
  where
    rep = repOf (idType var)
    cases code choices = (\body -> "case " <> code <> " of " <> body) <$> block (mapM alternative choices)
    alternative (Alt con fields body) =
      matching con fields $ \pattern' -> ((pattern' <> " -> ") <>) <$> expression expected body
    byTag (DataAlt con) = LitAlt (intLiteral (dataConTagZ con))
    byTag other = other
    withAddress action = do
      code <- expression (Just [Addr]) scrutinee
      bind [var] $ \names -> do
        let name = text (concat names)
        ("do " <>) <$> block ((\rest -> [name <> "::addr <- " <> code, rest]) <$> action name)
