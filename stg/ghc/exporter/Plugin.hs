-- | The plugin that keeps what Note [Origins] needs of a module's source.
module Plugin (makePlugin, DefinitionTable) where

import Control.Applicative ((<|>))
import Control.Exception (evaluate)
import Control.Monad (when)
import Control.Monad.IO.Class (liftIO)
import Data.Data (Data, cast, gmapQr)
import Data.IORef (IORef, atomicModifyIORef', readIORef)
import qualified Data.Map.Strict as Map
import qualified Data.Set as Set

import GHC.Core (Bind (..), CoreBind, CoreExpr, Expr (..))
import GHC.Driver.Plugins (Plugin (..), PluginRecompile (..), defaultPlugin)
import GHC.Types.Id (setIdName)
import GHC.Types.Name (mkInternalName)
import GHC.Types.Name.Occurrence (mkVarOcc, occNameString)
import GHC.Types.Name.Reader (rdrNameOcc)
import GHC.Types.Unique (getUnique)
import GHC.Utils.Fingerprint (fingerprintString)

import Api hiding (Expr)
import Origin (Definition (..))
import Replacement
import Version

type DefinitionTable = IORef (Map.Map Module [Definition])

-- | GHC recompiles a module that was compiled with another @versionKey@.
makePlugin :: String -> Bool -> DefinitionTable -> Plugin
makePlugin versionKey replacesFunctions table = withParsedAction recordDefinitions defaultPlugin
  { pluginRecompile = \_ -> pure (MaybeRecompile (fingerprintString versionKey))
  , interfaceLoadAction = \_ interface -> interface <$ when replacesFunctions (keepReplacedCalls interface)
    -- Runs before each pass, because only the simplifier propagates a new name to the variable's
    -- uses.
  , installCoreToDos = \_ passes -> pure $
      makeProgramPass "Mark captures" (const markCaptures)
        : concatMap (\pass -> [makeProgramPass "Keep names" keepNames, pass]) passes
  }
  where
    recordDefinitions summary parsed = do
      found <- mapM evaluate (findDefinitions Nothing parsed [])
      atomicModifyIORef' table (\others -> (Map.insert (ms_mod summary) found others, ()))
    makeProgramPass name rewrite = CoreDoPluginPass name $ \guts ->
      if modulePackage (mg_module guts) /= "main" then pure guts else do
        found <- liftIO (Map.findWithDefault [] (mg_module guts) <$> readIORef table)
        pure guts {mg_binds = map (rewrite (Set.fromList (map definedName found))) (mg_binds guts)}

findDefinitions :: Data a => Maybe String -> a -> [Definition] -> [Definition]
findDefinitions outer node = case cast node >>= getFunctionBinder of
  Just (binder, location) | Just position <- realSpan location ->
    let name = occNameString (rdrNameOcc binder)
    in (Definition outer name position :) . findBelow (outer <|> Just name)
  _ -> findBelow outer
  where findBelow owner = gmapQr (.) id (findDefinitions owner) node

-- | GHC is about to name its top-level copies of definitions after their users, as in @main7@. It
-- keeps a name that looks user-written, as in @main_$ntotal@.
keepNames :: Set.Set String -> CoreBind -> CoreBind
keepNames defined binding = case binding of
  NonRec var body -> NonRec (rename var) body
  Rec pairs -> Rec [(rename var, body) | (var, body) <- pairs]
  where
    rename var
      | isExternalName name || getOccString name `Set.notMember` defined = var
      | otherwise = setIdName var $
          mkInternalName (getUnique name) (mkVarOcc ("$n" ++ getOccString name)) (nameSrcSpan name)
      where name = idName var

-- | Renames the source notes around calls that capture. GHC drops a note inside a wider note of the
-- same name, and moves the arguments' notes between the two. A note with a distinct name survives
-- both transformations.
markCaptures :: CoreBind -> CoreBind
markCaptures binding = case binding of
  NonRec var body -> NonRec var (mark body)
  Rec pairs -> Rec [(var, mark body) | (var, body) <- pairs]
  where
    mark :: CoreExpr -> CoreExpr
    mark expr = case expr of
      Tick tick body
        | Just (position, name) <- getSourceNote tick, captures body ->
            Tick (makeSourceNote position (captureMark ++ name)) (mark body)
        | otherwise -> Tick tick (mark body)
      App function argument -> App (mark function) (mark argument)
      Lam var body -> Lam var (mark body)
      Let inner body -> Let (markCaptures inner) (mark body)
      Case scrutinee var ty alts -> Case (mark scrutinee) var ty (map (mapAlternative mark) alts)
      Cast body coercion -> Cast (mark body) coercion
      _ -> expr

    captures :: CoreExpr -> Bool
    captures expr = case expr of
      Var var -> isExternalName (idName var) && modulePackage (nameModule (idName var)) `elem` ["reprise", "ghc-prim"]
        && getOccString var `elem` ["shift", "control0", "shift#", "typedShift#", "control0#"]
      App function _ -> captures function
      Tick _ body -> captures body
      Cast body _ -> captures body
      _ -> False
